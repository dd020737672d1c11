package successor

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// pairing says which new class stands where each old one stood, in the inputs and
// outputs of one resource, function or type, at any depth.
type pairing struct {
	successors map[*sdk.Class][]Definition
	// reached holds the new classes.
	reached map[sdk.Ref]bool
}

// TypesIn returns the classes that stand, in what became of an old resource,
// function or type, where an old class stood. There are several if it stood in
// several places, which now differ.
func (f *Finder) TypesIn(owner sdk.Symbol, class *sdk.Class) []Definition {
	if class.Kind != sdk.InputDict {
		return f.pair(owner).successors[class]
	}
	// The model of a type names only the Args class, which stands for its dict too.
	var dicts []Definition
	if args, _ := f.old.Lookup(class.Ref.Module, codegen.InputTypeOfDict(class.Ref.Name)); args.Class != nil && args.Class != class {
		for _, found := range f.pair(owner).successors[args.Class] {
			if found.Symbol, _ = f.new.Lookup(found.Ref.Module, codegen.DictName(found.Ref.Name)); found.Class != nil {
				dicts = append(dicts, found)
			}
		}
	}
	return dicts
}

// Reaches reports whether a new class is what became of an old owner, or one of its types.
func (f *Finder) Reaches(owner sdk.Symbol, class sdk.Ref) bool { return f.pair(owner).reached[class] }

// pair walks an old owner and what became of it side by side.
func (f *Finder) pair(owner sdk.Symbol) *pairing {
	if known := f.pairings[owner.Ref]; known != nil {
		return known
	}
	p := &pairing{successors: map[*sdk.Class][]Definition{}, reached: map[sdk.Ref]bool{}}
	f.pairings[owner.Ref] = p

	counterpart := f.counterpart(owner)
	if !counterpart.Exists() {
		return p
	}
	type step struct {
		old sdk.Symbol
		new Definition
	}
	queue := []step{{owner, counterpart}}
	add := func(oldClass, newClass *sdk.Class, doubt Doubt) {
		isKnown := slices.ContainsFunc(p.successors[oldClass], func(d Definition) bool { return d.Class == newClass })
		if oldClass == nil || newClass == nil || isKnown {
			return
		}
		found := Definition{newClass.Symbol(), doubt}
		p.successors[oldClass] = append(p.successors[oldClass], found)
		queue = append(queue, step{oldClass.Symbol(), found})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		old, next := queue[0].old, queue[0].new
		p.reached[next.Ref] = true
		if _, isKnown := f.predecessors[next.Ref]; !isKnown && next.Ref != old.Ref {
			f.predecessors[next.Ref] = old
		}
		addTypes := func(oldType, newType *sdk.Type, doubt Doubt) {
			newClasses := classesIn(f.new.API, newType)
			oldClasses := classesIn(f.old.API, oldType)
			for _, oldClass := range oldClasses {
				add(oldClass, matchClass(oldClass, oldClasses, newClasses), max(doubt, next.Doubt))
			}
		}
		for _, access := range []report.Access{report.Passed, report.Read} {
			newFields := sdk.Finder{Fields: Fields(f.new.API, next.Symbol, access)}
			for _, field := range Fields(f.old.API, old, access) {
				if kept := newFields.Named(field.Name); kept != nil {
					addTypes(field.Type, kept.Type, 0)
				} else if len(classesIn(f.old.API, field.Type)) > 0 {
					if renamed := f.Member(Owners{old, next.Symbol}, field.Name, access); renamed.Field != nil {
						addTypes(field.Type, renamed.Type, renamed.Doubt)
					}
				}
			}
		}
		switch {
		case old.Function != nil && next.Function != nil:
			addTypes(old.Function.Result, next.Function.Result, 0)
		case old.IsResource() && next.IsResource():
			oldArgs, _ := f.old.Resolve(old.Class.Resource.Args)
			newArgs, _ := f.new.Resolve(next.Class.Resource.Args)
			add(oldArgs.Class, newArgs.Class, next.Doubt)
		}
	}
	return p
}

// counterpart returns what an old definition is in the new release: itself, or its successor.
func (f *Finder) counterpart(old sdk.Symbol) Definition {
	// Within one release, only what has a successor is asked about.
	if kept, isKept := f.new.Resolve(old.Ref); isKept && f.old.API != f.new.API {
		return Definition{Symbol: kept}
	}
	return f.Of(old)
}

// classesIn lists the nested types and enums that a type names, in lists, maps and unions too.
func classesIn(api *sdk.API, t *sdk.Type) (classes []*sdk.Class) {
	for _, member := range t.Alternatives() {
		if member.Elem != nil {
			classes = append(classes, classesIn(api, member.Elem)...)
		} else if class := api.ClassOf(member); class != nil && (class.Kind == sdk.Enum || compat.IsDataType(class)) {
			classes = append(classes, class)
		}
	}
	return classes
}

// matchClass finds a class among those of a new type: by its name, or as the only one of its kind on both sides.
func matchClass(class *sdk.Class, oldClasses, newClasses []*sdk.Class) *sdk.Class {
	ofKind := func(classes []*sdk.Class) []*sdk.Class {
		return slices.DeleteFunc(slices.Clone(classes), func(other *sdk.Class) bool { return other.Kind != class.Kind })
	}
	candidates := ofKind(newClasses)
	if i := slices.IndexFunc(candidates, func(other *sdk.Class) bool { return codegen.Fold(other.Ref.Name) == codegen.Fold(class.Ref.Name) }); i >= 0 {
		return candidates[i]
	}
	if len(candidates) == 1 && len(ofKind(oldClasses)) == 1 {
		return candidates[0]
	}
	return nil
}

// ofType finds a type's successor when no call shows where it is used.
func (f *Finder) ofType(class *sdk.Class) Definition {
	// A resource's Args class and a function's result are defined beside their owner.
	if !codegen.IsTypesModule(bind.LastPart(class.Ref.Module)) {
		for _, owner := range f.old.definedInModule(class.Ref.Module) {
			if owner.IsResource() || owner.Function != nil {
				if found := f.TypesIn(owner, class); len(found) == 1 {
					return found[0]
				}
			}
		}
		return Definition{}
	}
	if guess, evidence := f.guess(class.Ref); evidence == report.SamePlace && guess.Class != nil && guess.Class.Kind == class.Kind {
		return Definition{Symbol: guess}
	}
	if owner, found := f.ownerByName(class); found {
		if found := f.TypesIn(owner, class); len(found) == 1 {
			return found[0]
		}
	}

	pkg, file := bind.Parent(class.Ref.Module), bind.LastPart(class.Ref.Module)
	var candidates []sdk.Symbol
	for _, destination := range append([]string{pkg}, f.destinationsOf(pkg)...) {
		for _, symbol := range f.new.definedInModule(bind.Join(destination, file)) {
			if symbol.Class != nil && symbol.Ref != class.Ref && strings.EqualFold(symbol.Ref.Name, class.Ref.Name) {
				candidates = append(candidates, symbol)
			}
		}
		// What has stayed in the package comes before what has left it.
		if destination == pkg && len(candidates) > 0 {
			break
		}
	}
	switch {
	case len(candidates) != 1:
		return Definition{}
	case class.Kind == sdk.Enum || f.TakesAllInputs(class.Symbol(), candidates[0]):
		return Definition{Symbol: candidates[0]}
	default:
		return Definition{candidates[0], OnlyByName}
	}
}

// ownerByName finds the resource that a type is named after. A bridged provider
// calls the type of Bucket's rule BucketRuleArgs.
func (f *Finder) ownerByName(class *sdk.Class) (sdk.Symbol, bool) {
	name := class.Ref.Name
	for end := len(name) - 1; end > 0; end-- {
		if 'A' <= name[end] && name[end] <= 'Z' {
			if owner, _ := f.old.Lookup(bind.Parent(class.Ref.Module), name[:end]); owner.IsResource() && len(f.TypesIn(owner, class)) > 0 {
				return owner, true
			}
		}
	}
	return sdk.Symbol{}, false
}

// EnumMember returns the member of a new enum that sends what an old member sent, or nil.
func EnumMember(old *sdk.Field, enum *sdk.Class) (*sdk.Field, Doubt) {
	if old.Computed || old.Default == "" {
		return nil, 0
	}
	if namesake := enum.Attributes.Named(old.Name); namesake != nil && namesake.Default == old.Default {
		return namesake, 0
	}
	var respelled *sdk.Field
	for i := range enum.Attributes {
		switch member := &enum.Attributes[i]; {
		case member.Default == old.Default:
			return member, 0
		case strings.EqualFold(member.Default, old.Default):
			respelled = member
		}
	}
	return respelled, OtherValue
}
