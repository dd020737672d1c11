package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/apidiff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var apiRules = []Rule{
	syntaxBroken, importBroken,
	moduleRemoved, resourceRemoved, functionRemoved, methodRemoved, classRemoved, variableRemoved,
	enumMemberRemoved, configKeyRemoved, propertyRemoved, parameterRemoved, attributeRemoved, keyRespelled,
	inputNowRequired, typeChanged, parameterRestricted, tokenChanged,
	defaultChanged, constantChanged, enumValueChanged, secretDropped, aliasDropped, replaceOnChangesAdded,
	nowDeprecated, outputNowOptional, parametersShifted, echoFieldNowRequired,
}

// CheckAPI compares two releases' APIs, given the installed paths of the files
// that differ. For a newly added provider, old is nil.
func CheckAPI(old, next *sdk.API, changedPaths []string) ([]report.Finding, []report.Addition, error) {
	changes, err := apidiff.Compare(old, next, changedPaths)
	if err != nil {
		return nil, nil, err
	}
	var findings []report.Finding
	var additions []report.Addition
	for _, change := range changes {
		if change.Kind == report.Introduced {
			additions = append(additions, report.Addition{Kind: additionKind(change.Subject), Symbol: change.Symbol})
			continue
		}
		findings = append(findings, describe(change))
	}
	slices.SortFunc(additions, func(a, b report.Addition) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Symbol, b.Symbol))
	})
	return findings, additions, nil
}

func (r Rule) changeFinding(change *report.Change, message string) report.Finding {
	finding := report.NewChangeFinding(r.ID, r.Level, change)
	finding.Message = message
	return finding
}

func describe(change *report.Change) report.Finding {
	switch change.Kind {
	case report.Unparsable, report.Unresolved:
		return describeBreakage(change)
	case report.Gone:
		return describeRemoval(change)
	case report.WireNameChanged:
		return describeRespelling(change)
	case report.NowRequired, report.EchoNowRequired, report.NowKeywordOnly, report.NowPositionalOnly, report.Shifted:
		return describeSignature(change)
	case report.Retyped, report.NowMethod, report.NowAttribute, report.NowOptional:
		return describeType(change)
	case report.Retokened, report.AliasDropped, report.ReplacementAdded, report.SecretDropped:
		return describeState(change)
	default:
		return describeValue(change)
	}
}

func additionKind(subject report.Subject) report.AdditionKind {
	switch subject {
	case report.Resource:
		return report.AddedResource
	case report.Function:
		return report.AddedFunction
	case report.Class:
		return report.AddedType
	case report.Method:
		return report.AddedMethod
	case report.EnumMember:
		return report.AddedEnumMember
	case report.ConfigKey:
		return report.AddedConfigKey
	default:
		return report.AddedProperty
	}
}

// quoteRelease puts a release's own text on one line of bounded length.
func quoteRelease(text string) string {
	const longest = 300
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}

// firstFew lists up to three items and counts the rest.
func firstFew(items []string) string {
	const shown = 3
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", quoteRelease(strings.Join(items[:shown-1], ", ")), len(items)-shown+1)
	}
	last := len(items) - 1
	if last == 0 {
		return quoteRelease(items[0])
	}
	return quoteRelease(strings.Join(items[:last], ", ") + " and " + items[last])
}
