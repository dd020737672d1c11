package sdk

import "slices"

// Lineage is a class followed by its ancestors in the release, nearest first.
type Lineage struct {
	Classes []*Class
	// Foreign are the bases that the release does not define, such as
	// pulumi.CustomResource, without those that add no members.
	Foreign []Ref
}

// Lineage lists what a class inherits from.
func (a *API) Lineage(class *Class) Lineage {
	var lineage Lineage
	a.extend(&lineage, class)
	return lineage
}

func (a *API) extend(lineage *Lineage, class *Class) {
	if slices.Contains(lineage.Classes, class) {
		return
	}
	if len(lineage.Classes) == maxHops {
		lineage.Foreign = append(lineage.Foreign, class.Ref)
		return
	}
	lineage.Classes = append(lineage.Classes, class)
	for _, base := range class.Bases {
		switch symbol := a.base(base); {
		case symbol.Class != nil:
			a.extend(lineage, symbol.Class)
		case !addsNoMembers(lastName(base.Name)):
			lineage.Foreign = append(lineage.Foreign, symbol.Ref)
		}
	}
}

func addsNoMembers(base string) bool {
	return base == "object" || base == "ABC" || base == "Generic" || base == "Protocol"
}

// Constructor returns the __init__ that a class defines or inherits, or nil if
// the release holds none.
func (a *API) Constructor(class *Class) *Function {
	if class.Init != nil && !class.fromFields {
		return class.Init
	}
	ancestors := a.Lineage(class).Classes
	for i, ancestor := range ancestors {
		if ancestor.fromFields {
			return withInheritedFields(ancestors[i:])
		}
		if ancestor.Init != nil {
			return ancestor.Init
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
	for _, method := range c.Methods {
		if lastName(method.Ref.Name) == name {
			return Symbol{Ref: method.Ref, Function: method}, true
		}
	}
	for _, nested := range c.Nested {
		if lastName(nested.Ref.Name) == name {
			return Symbol{Ref: nested.Ref, Class: nested}, true
		}
	}
	field := c.Attributes.Named(name)
	return Symbol{Ref: Ref{c.Ref.Module, join(c.Ref.Name, name)}, Variable: field}, field != nil
}
