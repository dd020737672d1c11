package judge

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// release is one side's API, with the answers that a run asks for again and
// again. Its methods take nil for the half of a pair that is missing.
type release struct {
	*sdk.API
	classes   map[*sdk.Type]*sdk.Class
	types     map[*sdk.Class]*sdk.Type
	spellings map[sdk.Ref]string
	members   map[memberName]classMember
}

type memberName struct {
	class *sdk.Class
	name  string
}

// classMember is what a class has under a name, of its own or from a base.
type classMember struct {
	// field is nil unless it is a readable attribute.
	field     *sdk.Field
	definedBy *sdk.Class
	isMethod  bool
}

func newRelease(api *sdk.API) *release {
	return &release{api, map[*sdk.Type]*sdk.Class{}, map[*sdk.Class]*sdk.Type{}, map[sdk.Ref]string{}, map[memberName]classMember{}}
}

// ClassOf returns the class that a type names, or nil.
func (r *release) ClassOf(t *sdk.Type) *sdk.Class {
	if t == nil || t.Kind != sdk.Named {
		return nil
	}
	class, isKnown := r.classes[t]
	if !isKnown {
		class = r.API.ClassOf(t)
		r.classes[t] = class
	}
	return class
}

// typeOf is the reverse of ClassOf. It gives the same pointer each time, so that two instances of a class are equal.
func (r *release) typeOf(class *sdk.Class) *sdk.Type {
	if class == nil {
		return nil
	}
	t := r.types[class]
	if t == nil {
		t = &sdk.Type{Kind: sdk.Named, Ref: class.Ref}
		r.types[class], r.classes[t] = t, class
	}
	return t
}

func (r *release) shapeOf(t *sdk.Type) compat.Shape {
	if t == nil {
		return compat.AnyShape
	}
	return compat.ShapeOf(r, t)
}

// fitting lists the alternatives of a type that could take a value of some shape.
func (r *release) fitting(t *sdk.Type, shape compat.Shape) []*sdk.Type {
	if t == nil {
		return nil
	}
	return compat.Fitting(r, t, shape)
}

func (r *release) constructor(class *sdk.Class) *sdk.Function {
	if class == nil {
		return nil
	}
	return r.Constructor(class)
}

func (r *release) classMember(class *sdk.Class, name string) classMember {
	member, isKnown := r.members[memberName{class, name}]
	if !isKnown && class != nil {
		member.field, member.definedBy = r.Attribute(class, name)
		member.isMethod = r.Method(class, name) != nil
		r.members[memberName{class, strings.Clone(name)}] = member // the name would keep its whole file alive
	}
	return member
}

// attribute finds a readable attribute and the class that defines it.
func (r *release) attribute(class *sdk.Class, name string) (*sdk.Field, *sdk.Class) {
	member := r.classMember(class, name)
	return member.field, member.definedBy
}

func (r *release) hasMethod(class *sdk.Class, name string) bool {
	return r.classMember(class, name).isMethod
}

// member looks a name up in a module or a class.
func (r *release) member(parent sdk.Symbol, name string) (sdk.Symbol, bool) {
	switch {
	case parent.Module != nil:
		return r.Lookup(parent.Module.Name, name)
	case parent.Class != nil:
		return r.Resolve(within(parent.Class.Ref, name))
	}
	return sdk.Symbol{Unsure: true}, true
}

// spell writes a definition as users and findings do: "s3.Bucket" for the Bucket
// of pulumi_aws.s3.bucket, since the package s3 passes it on.
func (r *release) spell(ref sdk.Ref) string {
	spelling, isKnown := r.spellings[ref]
	if isKnown {
		return spelling
	}
	module, name := ref.Module, bind.Root(ref.Name)
	for name != "" && strings.Contains(module, ".") {
		passedOn, _ := r.Lookup(bind.Parent(module), name)
		if passedOn.Ref != (sdk.Ref{Module: ref.Module, Name: name}) {
			break
		}
		module = bind.Parent(module)
	}
	_, belowRoot, _ := strings.Cut(module, ".")
	r.spellings[ref] = bind.Join(belowRoot, ref.Name)
	return r.spellings[ref]
}

func within(owner sdk.Ref, name string) sdk.Ref {
	return sdk.Ref{Module: owner.Module, Name: bind.Join(owner.Name, name)}
}

// ownerOf splits a reference into the class or module that holds it, and its last name.
func ownerOf(ref sdk.Ref) (owner sdk.Ref, name string) {
	return sdk.Ref{Module: ref.Module, Name: bind.Parent(ref.Name)}, bind.LastPart(ref.Name)
}

func isKind(class *sdk.Class, kind sdk.ClassKind) bool { return class != nil && class.Kind == kind }

// innermost looks through lists and maps.
func innermost(t *sdk.Type) *sdk.Type {
	for t != nil && t.Elem != nil {
		t = t.Elem
	}
	return t
}
