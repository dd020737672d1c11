package sdk

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

// Lineage is a class followed by its ancestors in the release, in the order in
// which Python searches them.
type Lineage struct {
	Classes []*Class
	// Foreign are the bases that the release does not define, such as
	// pulumi.CustomResource, without those that add no members.
	Foreign []Ref
}

// ancestor is a class of the release, or else a foreign one.
type ancestor struct {
	class   *Class
	foreign Ref
}

// Lineage lists what a class inherits from.
func (a *API) Lineage(class *Class) Lineage {
	var lineage Lineage
	for _, ancestor := range a.ancestors(class) {
		if ancestor.class != nil {
			lineage.Classes = append(lineage.Classes, ancestor.class)
		} else {
			lineage.Foreign = append(lineage.Foreign, ancestor.foreign)
		}
	}
	return lineage
}

func (a *API) ancestors(class *Class) []ancestor {
	return a.linearize(class, map[*Class][]ancestor{})
}

// linearize remembers in known the lineage of each class that it has met.
func (a *API) linearize(class *Class, known map[*Class][]ancestor) []ancestor {
	if lineage, met := known[class]; met {
		return lineage
	}
	if len(known) == maxHops {
		return []ancestor{{foreign: class.Ref}} // too distant to follow, and so as unknown as a foreign class
	}
	known[class] = nil // "class A(A)" inherits from an earlier A, which the model no longer has
	var baseLineages [][]ancestor
	for _, base := range class.Bases {
		switch symbol := a.base(base); {
		case symbol.Class != nil:
			baseLineages = append(baseLineages, a.linearize(symbol.Class, known))
		case !bind.IsEmptyBase(bind.LastPart(base.Name)):
			baseLineages = append(baseLineages, []ancestor{{foreign: symbol.Ref}})
		}
	}
	known[class], _ = bind.Linearize(ancestor{class: class}, baseLineages)
	return known[class]
}

// Constructor returns the __init__ that a class defines or inherits. It returns
// nil if the release holds none, or if a foreign base, which may have one, comes first.
func (a *API) Constructor(class *Class) *Function {
	if class.Init != nil && !class.fromFields {
		return class.Init
	}
	for _, ancestor := range a.ancestors(class) {
		switch {
		case ancestor.class == nil:
			return nil
		case ancestor.class.fromFields:
			return withInheritedFields(a.Lineage(ancestor.class).Classes)
		case ancestor.class.Init != nil:
			return ancestor.class.Init
		}
	}
	return nil
}

// withInheritedFields builds a dataclass's constructor, in which the fields of
// its bases come first.
func withInheritedFields(ancestors []*Class) *Function {
	var fields fieldSet
	for _, ancestor := range slices.Backward(ancestors) {
		if ancestor.fromFields {
			for _, param := range ancestor.Init.Params {
				fields.put(param)
			}
		}
	}
	slices.SortStableFunc(fields.list, func(a, b Field) int { return int(a.Passing) - int(b.Passing) })
	init := *ancestors[0].Init
	init.Params = fields.list
	return &init
}

// Attribute finds a readable attribute and the class that defines it, or
// returns nil. It does not know what foreign bases add, such as id and urn.
func (a *API) Attribute(class *Class, name string) (*Field, *Class) {
	if field := class.Attributes.Named(name); field != nil {
		return field, class
	}
	for _, ancestor := range a.Lineage(class).Classes {
		if field := ancestor.Attributes.Named(name); field != nil {
			return field, ancestor
		}
	}
	return nil, nil
}

// Method finds a method that a class defines or inherits, or returns nil.
func (a *API) Method(class *Class, name string) *Function {
	symbol, _ := a.classMember(class, name)
	return symbol.Function
}

func (a *API) classMember(class *Class, name string) (Symbol, bool) {
	for _, ancestor := range a.Lineage(class).Classes {
		if symbol, found := ancestor.member(name); found {
			return symbol, true
		}
	}
	return Symbol{}, false
}

func (c *Class) member(name string) (Symbol, bool) {
	// Inside "class Stack", Python turns __lock into _Stack__lock.
	if owner, _, ok := strings.Cut(name, "__"); ok && strings.TrimLeft(owner, "_") == strings.TrimLeft(bind.LastPart(c.Ref.Name), "_") {
		name = name[len(owner):]
	}
	for _, method := range c.Methods {
		if bind.LastPart(method.Ref.Name) == name {
			return Symbol{Ref: method.Ref, Function: method}, true
		}
	}
	for _, nested := range c.Nested {
		if bind.LastPart(nested.Ref.Name) == name {
			return Symbol{Ref: nested.Ref, Class: nested}, true
		}
	}
	field := c.Attributes.Named(name)
	return Symbol{Ref: Ref{Module: c.Ref.Module, Name: bind.Join(c.Ref.Name, name)}, Variable: field}, field != nil
}
