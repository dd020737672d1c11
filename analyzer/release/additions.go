package release

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// additionsAmong lists what only the new release has. No rule has anything to say of it.
func additionsAmong(changes []*report.Change) []report.Addition {
	var additions []report.Addition
	for _, change := range changes {
		if change.Kind == report.Introduced {
			additions = append(additions, report.Addition{Kind: additionKind(change.Subject), Symbol: change.Symbol, Group: change.Group})
		}
	}
	slices.SortFunc(additions, func(a, b report.Addition) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Symbol, b.Symbol))
	})
	return additions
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
