package apidiff

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// maxPathDepth bounds a symbol's path. Below it, the path starts again at a class.
const maxPathDepth = 16

// findSwaps looks for a property whose class is another in the new release, and
// queues the two. Programs that write dicts never name the class, so only its
// shape can break them.
func (d *differ) findSwaps(o *owner, property string, old, next *sdk.Type, access report.Access) {
	before, after := d.old.classesIn(old), d.next.classesIn(next)
	survivors := map[*sdk.Class]bool{}
	before = slices.DeleteFunc(before, func(class *sdk.Class) bool {
		survivor, _ := d.next.Resolve(class.Ref)
		survivors[survivor.Class] = true
		return slices.Contains(after, survivor.Class)
	})
	after = slices.DeleteFunc(after, func(class *sdk.Class) bool { return survivors[class] })
	if len(before) != 1 || len(after) != 1 || !d.isSwap(before[0], after[0]) {
		return
	}

	from, to := before[0], after[0]
	pair := [2]sdk.Ref{from.Ref, to.Ref}
	if d.compared[pair] {
		return
	}
	d.compared[pair] = true
	if _, known := d.renamed[from.Ref]; !known {
		d.renamed[from.Ref] = to.Ref
	}
	// Whoever passes a hand-written class names it, so its removal says it all.
	if compat.IsDataType(from) || from.Kind == sdk.Plain && access == report.Read {
		d.queueSwap(o, pathStep(property, old), from, to)
	}
}

func (d *differ) isSwap(old, next *sdk.Class) bool {
	if compat.IsDataType(old) && compat.IsDataType(next) {
		return true
	}
	return (old.Kind == sdk.Enum) == (next.Kind == sdk.Enum) && old.Kind != sdk.Resource && d.types.Replaces(old, next)
}

func (d *differ) queueSwap(o *owner, step string, from, to *sdk.Class) {
	outer := d.name(o)
	names := &naming{
		family:  sdk.Ref{Module: outer.family.Module, Name: outer.family.Name + step},
		symbol:  outer.symbol + step,
		rank:    outer.rank,
		members: memberSubject(classSymbol(from)),
		about:   outer.about,
	}
	if (o.depth+1)%maxPathDepth == 0 {
		names.family, names.symbol = childRef(from.Ref, to.Ref.Name), d.old.spell(from.Ref)
	}
	twins := []sdk.Symbol{classSymbol(from)}
	if dict := d.old.definition(from.Ref.Module, from.Ref.Name+"Dict"); dict.Class != nil {
		twins = append(twins, dict)
	}
	for _, twin := range twins {
		d.swaps = append(d.swaps, &owner{old: twin, next: classSymbol(to), depth: o.depth + 1, naming: names})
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

func (s *side) classesIn(t *sdk.Type) (classes []*sdk.Class) {
	seen := map[*sdk.Class]bool{nil: true}
	eachNamed(t, func(named *sdk.Type) {
		if class := s.ClassOf(named); !seen[class] {
			seen[class] = true
			classes = append(classes, class)
		}
	})
	return classes
}
