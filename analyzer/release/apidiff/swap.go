package apidiff

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// maxPathDepth bounds a symbol's path. Below it, the path starts again at a class.
const maxPathDepth = 16

// findSwaps looks for a property whose class is another in the new release, and
// queues the two. Programs that write dicts never name the class, so only its
// shape can break them.
func (d *differ) findSwaps(o *ownerPair, property string, oldType, newType *sdk.Type, access report.Access) {
	oldClasses, newClasses := d.old.classesIn(oldType), d.new.classesIn(newType)
	survivors := map[*sdk.Class]bool{}
	oldClasses = slices.DeleteFunc(oldClasses, func(class *sdk.Class) bool {
		survivor, _ := d.new.Resolve(class.Ref)
		survivors[survivor.Class] = true
		return slices.Contains(newClasses, survivor.Class)
	})
	newClasses = slices.DeleteFunc(newClasses, func(class *sdk.Class) bool { return survivors[class] })
	if len(oldClasses) != 1 || len(newClasses) != 1 || !d.isSwap(oldClasses[0], newClasses[0]) {
		return
	}

	from, to := oldClasses[0], newClasses[0]
	pair := [2]sdk.Ref{from.Ref, to.Ref}
	if d.compared[pair] {
		return
	}
	d.compared[pair] = true
	if _, known := d.renamed[from.Ref]; !known {
		d.renamed[from.Ref] = to.Ref
	}
	// Whoever passes a hand-written class names it, so its removal says it all.
	if compat.IsDataType(from) || (from.Kind == sdk.Plain && access == report.Read) {
		d.queueSwap(o, pathStep(property, oldType), from, to)
	}
}

func (d *differ) isSwap(oldClass, newClass *sdk.Class) bool {
	if compat.IsDataType(oldClass) && compat.IsDataType(newClass) {
		return true
	}
	return (oldClass.Kind == sdk.Enum) == (newClass.Kind == sdk.Enum) && oldClass.Kind != sdk.Resource && d.types.Replaces(oldClass, newClass)
}

func (d *differ) queueSwap(o *ownerPair, step string, from, to *sdk.Class) {
	outer := d.namingOf(o)
	names := &naming{
		family:   sdk.Ref{Module: outer.family.Module, Name: outer.family.Name + step},
		symbol:   outer.symbol + step,
		rank:     outer.rank,
		members:  memberSubject(from.Symbol()),
		oldOwner: outer.oldOwner,
	}
	if (o.depth+1)%maxPathDepth == 0 {
		names.family, names.symbol = childRef(from.Ref, to.Ref.Name), d.old.spell(from.Ref)
	}
	twins := []sdk.Symbol{from.Symbol()}
	if dict := d.old.definition(from.Ref.Module, codegen.DictName(from.Ref.Name)); dict.Class != nil {
		twins = append(twins, dict)
	}
	for _, twin := range twins {
		d.swaps = append(d.swaps, &ownerPair{old: twin, new: to.Symbol(), depth: o.depth + 1, swappedIn: cmp.Or(o.swappedIn, o), naming: names})
	}
}

// compareSwaps works breadth first, so that a shared class gets its shortest path.
func (d *differ) compareSwaps() {
	for ; len(d.swaps) > 0 && d.budget >= 0; d.swaps = d.swaps[1:] {
		d.compareClasses(d.swaps[0])
	}
}

// pathStep spells the way into a property's objects, as in ".rules[]".
func pathStep(property string, t *sdk.Type) string {
	step := ""
	if property != "" {
		step = "." + property
	}
	for ; t.Elem != nil; t = t.Elem {
		step += "[]"
	}
	return step
}

func (a *indexedAPI) classesIn(t *sdk.Type) (classes []*sdk.Class) {
	seen := map[*sdk.Class]bool{nil: true}
	eachNamed(t, func(named *sdk.Type) {
		if class := a.ClassOf(named); !seen[class] {
			seen[class] = true
			classes = append(classes, class)
		}
	})
	return classes
}
