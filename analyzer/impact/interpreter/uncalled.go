package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// A library's functions may have no caller in the repository, and a caller may
// leave branches out. So that every line is judged, such a function is run once
// more, with arguments known only from their annotations and defaults.

// finishFunction runs a function, unless calls have run all of it. A method runs
// with the rest of its class, since they share their attributes.
func (in *Interpreter) finishFunction(f *function) {
	if f.hasRunUncalled || (f.AllCallsWereFollowed() && !f.hasSkippedBranch) {
		return
	}
	in.startIn(f.closure)
	in.heap.Fuel.ReserveHalf()
	if f.closure.kind != classScope || !slices.Contains(f.closure.class.methods, f) {
		in.heap.Maybe(func() { in.runUncalled(f, nil) })
		return
	}
	owner := f.closure.class
	self := in.standIn(owner)
	assigned := len(self.attributes.Slots)
	in.runMethods(owner, self)
	if len(self.attributes.Slots) > assigned {
		in.runMethods(owner, self) // an earlier method may read what a later one sets
	}
	in.runMethodsOnInstances(owner)
}

func (in *Interpreter) runMethods(owner *class, self *object) {
	for _, m := range owner.methods {
		var receiver value.Value
		switch {
		case m.hasRunUncalled && m.isInitializer():
			continue
		case m.kind == classMethod:
			receiver = owner
		case m.kind != staticMethod:
			receiver = self
		}
		in.heap.Maybe(func() { in.runUncalled(m, receiver) })
	}
}

// runMethodsOnInstances runs the methods that nothing calls on real instances,
// which know what their constructors were given. Only what a method reads is
// certain: the inputs that an instance holds may be meant for its other methods.
func (in *Interpreter) runMethodsOnInstances(owner *class) {
	instances := slices.Clone(owner.instances)
	for _, subclass := range owner.subclasses {
		if len(subclass.instances) == 0 && in.heap.Fuel.CanRepeat() {
			instances = append(instances, in.standIn(subclass)) // it may set what a mixin reads
		}
	}
	start := in.sdk.Mark()
	for _, m := range owner.methods {
		takesInstance := m.kind == plainMethod || m.kind == property
		if m.isCalled || !takesInstance || m.isInitializer() {
			continue
		}
		if receivers := slices.DeleteFunc(slices.Clone(instances), m.isOverriddenIn); len(receivers) > 0 {
			in.heap.Maybe(func() { in.runUncalled(m, in.heap.Pick(receivers)) })
		}
	}
	in.sdk.DoubtSince(start, UsesButReads)
}

func (f *function) isOverriddenIn(instance value.Value) bool {
	def, ok := f.node.(*syntax.FunctionDef)
	return ok && definedIn(classOfReceiver(instance).lineage, def.Name) != definedIn(f.closure.class.lineage, def.Name)
}

func (f *function) isInitializer() bool {
	def, ok := f.node.(*syntax.FunctionDef)
	return ok && def.Name == "__init__"
}

// runUncalled runs a function without a caller. The receiver is nil unless it is a method.
func (in *Interpreter) runUncalled(f *function, receiver value.Value) {
	outer := in.save()
	in.restore(snapshot{
		situation{scope: f.closure, frame: in.frame, Surroundings: Surroundings{Uncalled: f.Definition}},
		value.Conditions{Doubted: f.doubted},
	})
	f.hasRunUncalled = true
	locals := in.newScope(functionScope, f.closure)
	for i, param := range f.params {
		v := in.annotations.refine(value.Unknown, param.Annotation, f.closure)
		switch {
		case param.Kind == syntax.VarPositional:
			v = in.heap.ListOf(v)
		case param.Kind == syntax.VarKeyword:
			v = in.heap.MappingOf(v)
		case i == 0 && receiver != nil:
			v = receiver
		case f.defaults[i] != nil && f.defaults[i] != value.None:
			v = in.heap.Join(v, f.defaults[i])
		}
		locals.Ensure(param.Name, v)
	}
	in.runBody(f, locals, &frame{receiver: value.OrUnknown(receiver)})
	in.restore(outer)
}

// standIn returns the one instance that stands for all that are not seen being
// made. Its constructor has run with unknown arguments.
func (in *Interpreter) standIn(c *class) *object {
	if c.standIn != nil {
		return c.standIn
	}
	c.standIn = &object{class: c, attributes: in.heap.NewDict(value.Location{}), isPartlyKnown: true}
	c.standIn.attributes.HasUnknownKeys = true
	if initializer, ok := definedIn(c.lineage, "__init__").(*function); ok && in.nesting >= maxNesting {
		in.losses.stopNesting()
	} else if ok {
		in.runUncalled(initializer, c.standIn)
	}
	return c.standIn
}
