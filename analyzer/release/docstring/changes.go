package docstring

import (
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/apidiff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Changes returns the differences that a program can meet, and that the code
// does not show as well. Each is marked as Stated.
func Changes(oldAPI, newAPI *sdk.API, differences []Difference) []*report.Change {
	if len(differences) == 0 {
		return nil
	}
	namer := apidiff.NewNamer(oldAPI)
	var changes []*report.Change
	for _, difference := range differences {
		change := difference.change
		if change.Kind == report.Gone {
			continue // see AddNotices
		}
		oldOwner, newOwner := ownerIn(oldAPI, difference.owner), ownerIn(newAPI, difference.owner)
		if !oldOwner.isGenerated() || !newOwner.isGenerated() || !isWorthReporting(&change, oldOwner, newOwner) {
			continue
		}
		change.Stated = true
		change.Symbol, change.Group = namer.Spell(difference.owner), namer.Group(oldOwner.Symbol)
		change.Subject = oldOwner.subject(change.Member != "")
		if change.Member != "" {
			change.Symbol, change.Sides = change.Symbol+"."+change.Member, report.Input
		}
		if change.Kind == report.DefaultChanged {
			change.OldValue = pythonValue(change.OldValue, oldOwner.input(change.Member).Type)
			change.NewValue = pythonValue(change.NewValue, newOwner.input(change.Member).Type)
		}
		change.Places = oldOwner.places(oldAPI, &change)
		changes = append(changes, &change)
	}
	return changes
}

// isWorthReporting is false for what affects no program, or has a finding from the code already.
func isWorthReporting(change *report.Change, oldOwner, newOwner owner) bool {
	if change.Member == "" {
		if change.Kind == report.APIVersionChanged {
			return oldOwner.isResource() // a lookup deploys nothing
		}
		return oldOwner.deprecation() == "" && newOwner.deprecation() == ""
	}
	oldInput, newInput := oldOwner.input(change.Member), newOwner.input(change.Member)
	if oldInput == nil || newInput == nil {
		return false
	}
	switch change.Kind {
	case report.DefaultChanged:
		// Docs have given the name of a constant in Go, ForwardProxyConventionNoProxy, for its value, NoProxy.
		if folded(change.OldValue) == folded(change.Member+change.NewValue) {
			return false
		}
		// No working call leaves out a required input, and the SDK's own default overrides the provider's.
		return !oldInput.Required && !newInput.Required && oldInput.Default == "" && newInput.Default == ""
	case report.NowDeprecated:
		return oldInput.Deprecation == "" && newInput.Deprecation == "" && newOwner.deprecation() == ""
	default:
		return true
	}
}

// pythonValue spells a stated value as a program would pass it.
func pythonValue(stated string, inputType *sdk.Type) string {
	_, notNumber := strconv.ParseFloat(stated, 64)
	switch {
	case inputType.Kind == sdk.Str:
		return strconv.Quote(stated)
	case strings.EqualFold(stated, "true"):
		return "True"
	case strings.EqualFold(stated, "false"):
		return "False"
	case notNumber == nil || inputType.Kind == sdk.List || inputType.Kind == sdk.Map:
		return stated
	default:
		return strconv.Quote(stated)
	}
}

// owner is a resource, a function or an input type of one release.
type owner struct {
	sdk.Symbol
}

func ownerIn(api *sdk.API, definition sdk.Ref) owner {
	symbol, _ := api.Resolve(definition)
	return owner{symbol}
}

func (o owner) isResource() bool { return o.Class != nil && o.Class.Kind == sdk.Resource }

func (o owner) isInvoke() bool { return o.Function != nil && o.Function.Token != "" }

// isGenerated is false for hand-written code, whose defaults are in its signatures.
func (o owner) isGenerated() bool {
	return o.isResource() || o.isInvoke() || (o.Class != nil && o.Class.Kind == sdk.InputType)
}

func (o owner) inputs() sdk.Fields {
	switch {
	case o.Function != nil:
		return o.Function.Params
	case o.Class != nil && o.Class.Init != nil:
		return o.Class.Init.Params
	default:
		return nil
	}
}

func (o owner) input(name string) *sdk.Field { return o.inputs().Named(name) }

func (o owner) deprecation() string {
	if o.Function != nil {
		return o.Function.Deprecation
	}
	return o.Class.Deprecation
}

func (o owner) subject(ofMember bool) report.Subject {
	whole, member := report.Class, report.TypeField
	switch {
	case o.isResource():
		whole, member = report.Resource, report.ResourceProperty
	case o.isInvoke():
		whole, member = report.Function, report.FunctionProperty
	}
	if ofMember {
		return member
	}
	return whole
}

// twin returns the other definition that takes the same inputs, if the release has one.
func (o owner) twin(api *sdk.API) (sdk.Ref, bool) {
	twin := sdk.Ref{Module: o.Ref.Module}
	switch {
	case o.isResource():
		twin = o.Class.Resource.Args
	case o.isInvoke():
		twin.Name = codegen.OutputForm(o.Ref.Name)
	default:
		twin.Name = codegen.DictName(o.Ref.Name)
	}
	symbol, _ := api.Resolve(twin)
	return symbol.Ref, symbol.Class != nil || symbol.Function != nil
}

func (o owner) places(api *sdk.API, change *report.Change) []report.Place {
	place := report.Place{Owner: o.Ref, Member: change.Member, Access: report.Passed, Kind: change.Kind}
	switch {
	case change.Kind == report.APIVersionChanged:
		place.Access = report.Declared
		return []report.Place{place}
	case change.Member == "":
		place.Access = report.Named
	}
	places := []report.Place{place}
	if twin, exists := o.twin(api); exists {
		place.Owner = twin
		places = append(places, place)
	}
	return places
}

// AddNotices gives something that is Gone the deprecation that its old
// docstring stated, where the code had none. Such a notice often names the successor.
func AddNotices(changes []*report.Change, differences []Difference) {
	type subject struct {
		owner  sdk.Ref
		member string
	}
	notices := map[subject]string{}
	for _, difference := range differences {
		if difference.change.Kind == report.Gone {
			notices[subject{difference.owner, difference.change.Member}] = difference.change.Deprecation
		}
	}
	for _, change := range changes {
		if change.Kind != report.Gone || change.Subject == report.Module {
			continue
		}
		for _, place := range change.Places {
			if change.Deprecation == "" && place.Member == change.Member {
				change.Deprecation = notices[subject{place.Owner, place.Member}]
			}
		}
	}
}
