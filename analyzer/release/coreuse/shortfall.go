package coreuse

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// shortfall is how a core fails a need. Many needs can have the same one.
type shortfall struct {
	// name is the missing module or name, or the function that refuses a call.
	name string
	// subject is Variable for any name that is missing, PlainMember for a keyword that
	// is not taken, and Function for a call with too few or too many arguments.
	subject report.Subject
	// parameter is that keyword, or the required parameter that is not given.
	parameter string
}

func (s shortfall) change(origin report.Origin) *report.Change {
	change := &report.Change{Kind: report.CoreLacks, Subject: s.subject, Symbol: s.name, NewValue: bind.Root(sdk.ModuleName(origin.Path)), Origin: origin}
	switch s.subject {
	case report.PlainMember:
		change.Symbol, change.Member = bind.Join(s.name, s.parameter), s.parameter
	case report.Function:
		change.Kind, change.Names = report.CoreRefusesCall, strings.Fields(s.parameter)
	}
	return change
}

// shortfallOf returns nil unless the core certainly fails a need.
func shortfallOf(core *sdk.API, need need) *shortfall {
	if !core.Owns(need.name) {
		return nil
	}
	parts := strings.Split(need.name, ".")
	symbol := sdk.Symbol{Module: core.Module(parts[0])}
	for i := 1; i < len(parts); i++ {
		spelled := strings.Join(parts[:i+1], ".")
		var found bool
		switch {
		case need.how == importedAsModule:
			if core.Lacks(sdk.Ref{Module: spelled}) {
				return &shortfall{name: spelled, subject: report.Variable}
			}
			continue
		case symbol.Module != nil:
			symbol, found = core.Lookup(symbol.Module.Name, parts[i])
		case symbol.Class != nil && !bind.IsDunder(parts[i]):
			owner := symbol.Class
			symbol, found = core.Resolve(sdk.Ref{Module: owner.Ref.Module, Name: bind.Join(owner.Ref.Name, parts[i])})
			if !found && core.MayHaveUnseenMembers(owner) {
				return nil
			}
		default:
			return nil // an attribute of a value, or of something from another distribution
		}
		if !found {
			return &shortfall{name: spelled, subject: report.Variable}
		}
	}
	if need.how != called {
		return nil
	}
	if symbol.Class != nil {
		return refusal(core.Constructor(symbol.Class), need)
	}
	if symbol.Function != nil && symbol.Function.TakesInstance {
		need.positional = max(need.positional-1, 0)
	}
	return refusal(symbol.Function, need)
}

// refusal returns why a function, which may be nil, refuses a call.
func refusal(function *sdk.Function, call need) *shortfall {
	if function == nil || function.Opaque {
		return nil
	}
	keywords := strings.FieldsFunc(call.keywords, func(r rune) bool { return r == ',' })
	for _, keyword := range keywords {
		param := function.Params.Named(keyword)
		isTaken := function.MoreKeywords || bind.IsDunder(keyword) || (param != nil && param.Passing != sdk.ByPosition)
		if !isTaken {
			return &shortfall{name: call.name, subject: report.PlainMember, parameter: keyword}
		}
	}
	if call.positional > len(function.Positional()) && !function.MoreArgs {
		return &shortfall{name: call.name, subject: report.Function}
	}
	for i, param := range function.Params {
		isGiven := call.unpacks || slices.Contains(keywords, param.Name) || (i < call.positional && param.Passing != sdk.ByKeyword)
		if param.Required && !isGiven {
			return &shortfall{name: call.name, subject: report.Function, parameter: param.Name}
		}
	}
	return nil
}
