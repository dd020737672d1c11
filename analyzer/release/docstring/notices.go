package docstring

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/apidiff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// TranslateNotices puts the names in each change's Deprecation into Python's
// spelling, and sets Suggested to the one that the notice says to use.
//
//	dbName                                    db_name
//	aws_ecs_cluster                           ecs.Cluster
//	ec2_get_subnets                           ec2.get_subnets
//	aws.s3/bucketaclv2.BucketAclV2            s3.BucketAclV2
//
// A word is changed only if one of the releases has such a name, so "macOS" and
// an enum's "allowAll" stay as they are.
func TranslateNotices(oldAPI, newAPI *sdk.API, changes []*report.Change) {
	var oldNames, newNames *names
	for _, change := range changes {
		if change.Deprecation == "" {
			continue
		}
		if oldNames == nil {
			oldNames, newNames = namesOf(oldAPI), namesOf(newAPI)
		}
		translateNotice(change, oldNames.around(change), newNames.around(change))
	}
}

// maxNoticeSize is more than a finding shows. It bounds the lookups for one notice.
const maxNoticeSize = 1000

var (
	// namePattern matches a word, a dotted name, a type token or an address.
	namePattern = pattern(`[A-Za-z_][\w-]*(?:[.:/]+[A-Za-z_][\w-]*)*`)
	// recommendation matches the words that lead up to a replacement's name.
	recommendation = pattern("(?i)(?:^|[.,:;] |please |and )(?:use|migrate to|switch to)" + beforeName +
		"|(?:in favou?r of|replaced (?:by|with)|superseded by|renamed to)" + beforeName)
)

const beforeName = "(?: the)?(?: new)?(?: property| resource| field| attribute| argument| data source)? [`'\"]?$"

func translateNotice(change *report.Change, oldScope, newScope scope) {
	notice := change.Deprecation
	var translated strings.Builder
	done := 0
	for _, at := range namePattern().FindAllStringIndex(notice[:min(len(notice), maxNoticeSize)], -1) {
		word := notice[at[0]:at[1]]
		name := newScope.lookup(word)
		isReplacement := name != "" && name != change.Member && name != change.Symbol && recommendation().MatchString(notice[:at[0]])
		// "Use the policy of the parent" does not name the input policy.
		isMarkedAsName := strings.ContainsAny(name, "_.") || strings.HasSuffix(notice[:at[0]], "`") || followsName().MatchString(notice[at[1]:])
		if isReplacement && isMarkedAsName && change.Suggested == "" {
			change.Suggested = name
		}
		if name == "" {
			name = oldScope.lookup(word)
		}
		// A nested type's notice may point to an input of the type around it.
		if name == "" && change.Subject == report.TypeField && len(change.Places) > 0 && camelCase().MatchString(word) {
			name = newScope.inputIn(change.Places[0].Owner.Module, folded(word))
		}
		if name != "" {
			translated.WriteString(notice[done:at[0]] + name)
			done = at[1]
		}
	}
	change.Deprecation = translated.String() + notice[done:]
}

var camelCase = pattern(`^[a-z]+[A-Z]\w*$`)

var followsName = pattern(`^['"]?(?: (?:attribute|argument|property|field|block))? instead\b`)

// names finds a release's resources and functions by the names that other languages give them.
type names struct {
	api   *sdk.API
	namer apidiff.Namer
	// modules maps "ecscluster" and "cluster" to the modules like pulumi_aws.ecs.cluster.
	modules map[string][]string
	// inputs holds, for a module that was asked about, the names of all its inputs by their folded form.
	inputs map[string]map[string]string
}

func namesOf(api *sdk.API) *names {
	n := &names{api: api, namer: apidiff.NewNamer(api), modules: map[string][]string{}, inputs: map[string]map[string]string{}}
	for _, module := range api.Modules() {
		_, belowRoot, _ := strings.Cut(module, ".")
		if api.IsPackage(module) || !bind.IsPublic(bind.LastPart(module)) {
			continue
		}
		for _, key := range slices.Compact([]string{folded(belowRoot), folded(bind.LastPart(module))}) {
			n.modules[key] = append(n.modules[key], module)
		}
	}
	return n
}

// folded keeps only what all spellings of a name have in common.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// definition spells the resource or function of the one module that a key stands for, or returns "".
func (n *names) definition(key string) string {
	if len(n.modules[key]) != 1 {
		return ""
	}
	for symbol := range n.api.Module(n.modules[key][0]).Defined() {
		isPlainForm := codegen.PlainForm(symbol.Ref.Name) == symbol.Ref.Name
		if defined := (owner{symbol}); defined.isResource() || (defined.isInvoke() && isPlainForm) {
			return n.namer.Spell(symbol.Ref)
		}
	}
	return ""
}

// inputIn finds an input of any class or function of a module.
func (n *names) inputIn(moduleName, key string) string {
	inputs, known := n.inputs[moduleName]
	if module := n.api.Module(moduleName); !known && module != nil {
		inputs = map[string]string{}
		for symbol := range module.Defined() {
			for _, field := range (owner{symbol}).inputs() {
				inputs[folded(field.Name)] = field.Name
			}
		}
		n.inputs[moduleName] = inputs
	}
	return inputs[key]
}

// terraformPrefixes are those of the providers that Terraform knows by another name.
var terraformPrefixes = map[string][]string{"gcp": {"google"}, "azure": {"azurerm"}}

// isProviderName reports whether a word is the "aws" of aws_ecs_cluster.
func (n *names) isProviderName(word string) bool {
	return slices.ContainsFunc(n.api.Roots(), func(root string) bool {
		_, provider, _ := strings.Cut(root, "_")
		return folded(provider) == folded(word) || slices.Contains(terraformPrefixes[provider], word)
	})
}

// scope is what the notice of one change can refer to.
type scope struct {
	*names
	// members are those of the class or function that the change is on, by their folded names.
	members       map[string]string
	prefersLookup bool
}

func (n *names) around(change *report.Change) scope {
	s := scope{names: n, members: map[string]string{}}
	s.prefersLookup = change.Subject == report.Function || strings.Contains(change.Deprecation, "data source")
	if change.Member == "" {
		return s
	}
	// Twins have the same members, but for an input type's and an output type's.
	const twinsRead = 4
	for _, place := range change.Places[:min(len(change.Places), twinsRead)] {
		symbol, _ := n.api.Resolve(place.Owner)
		fields := owner{symbol}.inputs()
		if symbol.Class != nil {
			fields = slices.Concat(fields, symbol.Class.Attributes)
		}
		for _, field := range fields {
			s.members[folded(field.Name)] = field.Name
		}
	}
	return s
}

// lookup returns Python's name for a word of a notice, or "" if it names nothing.
func (s scope) lookup(word string) string {
	switch {
	case strings.Contains(word, "://"):
		return ""
	case strings.Contains(word, "/"):
		return s.lookupToken(word)
	case strings.Contains(word, "."):
		if provider, rest, _ := strings.Cut(word, "."); s.isProviderName(provider) {
			word = rest
		}
		return s.definition(folded(word))
	}
	// "Name" and "multi-az" are English.
	if member := s.members[folded(word)]; member != "" && !unicode.IsUpper(rune(word[0])) && !strings.Contains(word, "-") {
		return member
	}
	prefix, rest, hasPrefix := strings.Cut(word, "_")
	switch {
	case hasPrefix && s.isProviderName(prefix):
		return s.lookupTerraform(rest)
	case strings.Contains(word, "_get_"), strings.HasPrefix(word, "get") && len(word) > len("get") && !unicode.IsLower(rune(word[len("get")])):
		return s.definition(folded(word)) // ec2_get_subnets, getSubnets
	default:
		return ""
	}
}

// lookupToken reads aws:s3/bucket:Bucket, and aws.s3/bucket.Bucket as the generator writes it in notices.
func (s scope) lookupToken(token string) string {
	parts := strings.FieldsFunc(token, func(r rune) bool { return strings.ContainsRune(".:/", r) })
	if len(parts) < 4 || !s.isProviderName(parts[0]) {
		return ""
	}
	// The part after the slash only repeats the name, and "index" is the root package.
	packages := slices.DeleteFunc(parts[1:len(parts)-2], func(part string) bool { return part == "index" })
	return s.definition(folded(strings.Join(packages, "") + parts[len(parts)-1]))
}

// lookupTerraform reads the "ecs_cluster" of aws_ecs_cluster, which names a resource and a data source alike.
func (s scope) lookupTerraform(name string) string {
	service, rest, _ := strings.Cut(name, "_")
	keys := []string{name, service + "get" + rest, "get" + name}
	if s.prefersLookup {
		keys = append(keys[1:], name)
	}
	for _, key := range keys {
		if found := s.definition(folded(key)); found != "" {
			return found
		}
	}
	return ""
}
