// Package specifier reads version ranges, in PEP 440's spelling and in Poetry's.
package specifier

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"
)

const (
	maxLength = 500
	either    = " || "
)

// errInvalid does not quote the text, which could be a secret in the wrong place.
var errInvalid = errors.New("invalid version or range")

// Set is a range in one spelling: sorted PEP 440 clauses joined by commas, with
// " || " between alternatives. The empty Set allows every version.
type Set string

// Version returns a version's normal spelling.
func Version(text string) (string, error) {
	if len(text) > maxLength {
		return "", errInvalid
	}
	version, err := pep440.Parse(text)
	if err != nil {
		return "", errInvalid
	}
	return version.String(), nil
}

// Key is the same for equal versions in normal spelling, such as 7.0 and 7.0.0.
func Key(version string) string {
	suffix := strings.TrimLeft(version, "0123456789.!")
	release := strings.TrimSuffix(version[:len(version)-len(suffix)], ".")
	for strings.HasSuffix(release, ".0") {
		release = strings.TrimSuffix(release, ".0")
	}
	return release + suffix
}

// Compare orders versions, with anything that is no version first.
func Compare(a, b string) int {
	first, errA := pep440.Parse(a)
	second, errB := pep440.Parse(b)
	switch {
	case errA == nil && errB == nil:
		return first.Compare(second)
	case errA == nil:
		return 1
	case errB == nil:
		return -1
	}
	return 0
}

// Parse reads PEP 440 specifiers, such as ">= 6, < 7".
func Parse(text string) (Set, error) {
	if len(text) > maxLength {
		return "", errInvalid
	}
	var clauses []string
	for clause := range strings.SplitSeq(text, ",") {
		if clause = strings.TrimSpace(clause); clause == "" {
			continue
		}
		operator, version := cutOperator(clause)
		if !slices.Contains([]string{"==", "===", "!=", "~=", "<", "<=", ">", ">="}, operator) {
			return "", errInvalid
		}
		version, wild := strings.CutSuffix(version, ".*")
		version, err := Version(version)
		if err != nil {
			return "", err
		}
		// ">=6.*" breaks the standard, but installers long read it as ">=6".
		if wild && (operator == "==" || operator == "!=") {
			version += ".*"
		}
		if _, err := pep440.NewSpecifiers(operator + version); err != nil {
			return "", errInvalid
		}
		clauses = append(clauses, operator+version)
	}
	return all(clauses), nil
}

func cutOperator(clause string) (operator, version string) {
	version = strings.TrimLeft(clause, "=!~<>^")
	return clause[:len(clause)-len(version)], strings.TrimSpace(version)
}

func all(clauses []string) Set {
	clauses = slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" })
	slices.SortFunc(clauses, func(a, b string) int { return strings.Compare(b, a) }) // floors before caps
	return Set(strings.Join(slices.Compact(clauses), ","))
}

// Intersect returns the Set that allows what all the sets do.
func Intersect(sets ...Set) Set {
	products := [][]string{nil}
	for _, set := range sets {
		alternatives := strings.Split(string(set), either)
		if len(alternatives) > 1 && len(products)*len(alternatives) > maxAlternatives*maxAlternatives {
			continue // no format gives a package more than two ranges with alternatives
		}
		var grown [][]string
		for _, product := range products {
			if len(alternatives) > 1 {
				product = slices.Clip(product)
			}
			for _, alternative := range alternatives {
				grown = append(grown, append(product, strings.Split(alternative, ",")...))
			}
		}
		products = grown
	}
	alternatives := make([]string, len(products))
	for i, product := range products {
		alternatives[i] = string(all(product))
	}
	return Set(strings.Join(alternatives, either))
}

// Pin returns the only version that the Set names, if it has one.
func (s Set) Pin() (version string, ok bool) {
	if strings.Contains(string(s), either) {
		return "", false
	}
	for clause := range strings.SplitSeq(string(s), ",") {
		operator, version := cutOperator(clause)
		if strings.HasPrefix(operator, "==") && !strings.HasSuffix(version, "*") {
			return version, true
		}
	}
	return "", false
}

// HasFloor reports whether the Set rules out the earliest releases.
func (s Set) HasFloor() bool {
	for alternative := range strings.SplitSeq(string(s), either) {
		if !slices.ContainsFunc(strings.Split(alternative, ","), func(clause string) bool {
			operator, version := cutOperator(clause)
			return operator != "" && operator[0] != '<' && operator != "!=" && (operator[0] != '>' || Key(version) != "0")
		}) {
			return false
		}
	}
	return true
}

// EndsBelow reports whether the Set's cap lies below another's floor, as with "<3.140"
// and ">=3.165". The two then share no version, whatever an index lists.
func (s Set) EndsBelow(other Set) bool {
	if strings.Contains(string(s+other), either) {
		return false
	}
	for capClause := range strings.SplitSeq(string(s), ",") {
		capOperator, highest := cutOperator(capClause)
		for floorClause := range strings.SplitSeq(string(other), ",") {
			floorOperator, lowest := cutOperator(floorClause)
			if !strings.HasPrefix(capOperator, "<") || !slices.Contains([]string{">", ">=", "~="}, floorOperator) {
				continue
			}
			if order := Compare(highest, lowest); order < 0 || (order == 0 && capOperator == "<") {
				return true
			}
		}
	}
	return false
}

// Allowed returns the listed versions that an installer would consider, lowest
// first: the final releases in the Set or, if there are none, its pre-releases.
func (s Set) Allowed(listed []string) []string {
	allowed := s.AllowedWithPreReleases(listed)
	finals := slices.DeleteFunc(slices.Clone(allowed), func(version string) bool { return pep440.MustParse(version).IsPreRelease() })
	if len(finals) == 0 {
		return allowed
	}
	return finals
}

// AllowedWithPreReleases returns every listed version in the Set, lowest first.
func (s Set) AllowedWithPreReleases(listed []string) []string {
	specifiers, err := pep440.NewSpecifiers(string(s))
	if s != "" && err != nil {
		return nil
	}
	var versions []pep440.Version
	for _, text := range listed {
		if version, err := pep440.Parse(text); err == nil && (s == "" || specifiers.Check(version)) {
			versions = append(versions, version)
		}
	}
	slices.SortFunc(versions, pep440.Version.Compare)
	allowed := make([]string, len(versions))
	for i, version := range versions {
		allowed[i] = version.Original()
	}
	return allowed
}

// SharesPython reports whether some version of Python is both in the Set and in a
// release's Requires-Python. As with pip, one that cannot be read allows all.
func (s Set) SharesPython(requiresPython string) bool {
	required, err := Parse(requiresPython)
	if s == "" || required == "" || err != nil {
		return true
	}
	both := Intersect(s, required)
	// If two ranges overlap, they do so at a version that one names, or at the
	// start or the end of a series.
	var candidates []string
	for clause := range strings.FieldsFuncSeq(string(both), func(r rune) bool { return strings.ContainsRune(",| ", r) }) {
		_, version := cutOperator(clause)
		candidates = append(candidates, strings.TrimSuffix(version, ".*"))
	}
	const lastSeries = 30
	for minor := range lastSeries + 1 {
		candidates = append(candidates, fmt.Sprintf("3.%d.0", minor), fmt.Sprintf("3.%d.99", minor))
	}
	return len(both.Allowed(candidates)) > 0
}

// Major returns the first number of a version, after any epoch. It is 0 for what is no version.
func Major(version string) int {
	normal, _ := Version(version)
	release := normal[strings.IndexByte(normal, '!')+1:]
	number, _ := strconv.Atoi(strings.TrimSuffix(release, strings.TrimLeft(release, "0123456789")))
	return number
}

// Same reports whether two texts are versions, and the same one, as 5.4 and 5.4.0 are.
func Same(a, b string) bool {
	first, errA := pep440.Parse(a)
	second, errB := pep440.Parse(b)
	return errA == nil && errB == nil && first.Equal(second)
}
