package specifier

import (
	"slices"
	"strconv"
	"strings"
)

// maxAlternatives keeps the intersection of two ranges small.
const maxAlternatives = 16

// ParsePoetry reads a Poetry constraint, such as "^6.1 || ~7.0".
func ParsePoetry(text string) (Set, error) {
	if len(text) > maxLength {
		return "", errInvalid
	}
	var alternatives []string
	for alternative := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' }) {
		set, err := parsePoetryClauses(alternative)
		if err != nil || set == "" {
			return "", err
		}
		alternatives = append(alternatives, string(set))
	}
	if len(alternatives) > maxAlternatives {
		return "", errInvalid
	}
	return Set(strings.Join(alternatives, either)), nil
}

// parsePoetryClauses reads clauses that commas or spaces divide. A space may
// also follow an operator.
func parsePoetryClauses(text string) (Set, error) {
	var clauses []string
	pending := ""
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		operator, version := cutOperator(pending + word)
		if version == "" {
			pending = operator
			continue
		}
		clause, err := translate(operator, version)
		if err != nil {
			return "", err
		}
		clauses, pending = append(clauses, clause), ""
	}
	if pending != "" {
		return "", errInvalid
	}
	return Parse(strings.Join(clauses, ","))
}

func translate(operator, version string) (string, error) {
	if trimmed := strings.TrimRight(version, ".*xX"); trimmed == "" {
		return "", nil
	} else if strings.HasPrefix(version[len(trimmed):], ".") {
		version = trimmed + ".*"
	}
	switch operator {
	case "", "=":
		return "==" + version, nil
	case "<>":
		return "!=" + version, nil
	case "^", "~":
		return compatible(operator, strings.TrimSuffix(version, ".*"))
	}
	return operator + version, nil
}

// compatible caps "^" at the first number that is not zero, and "~" at the second number.
func compatible(operator, version string) (string, error) {
	version, err := Version(version)
	if err != nil {
		return "", err
	}
	release := strings.TrimSuffix(version, strings.TrimLeft(version, "0123456789.!"))
	numbers := strings.Split(strings.TrimSuffix(release, "."), ".")
	last := min(1, len(numbers)-1)
	if operator == "^" {
		if last = slices.IndexFunc(numbers, func(n string) bool { return n != "0" }); last < 0 {
			last = len(numbers) - 1
		}
	}
	epoch := numbers[last][:strings.Index(numbers[last], "!")+1]
	number, err := strconv.Atoi(numbers[last][len(epoch):])
	if err != nil {
		return "", errInvalid
	}
	numbers[last] = epoch + strconv.Itoa(number+1)
	return ">=" + version + ",<" + strings.Join(numbers[:last+1], "."), nil
}
