package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// finish runs a function that no call has run in full. A method runs with the
// rest of its class, since they share their attributes.
func (in *interpreter) finish(f *function) {
	if f.guessed || f.called && !f.pruned && !f.skipped {
		return
	}
	in.situation = situation{scope: f.closure, frame: &frame{}}
	in.reserve = max(0, in.fuel/2)
	if f.closure.kind != classScope || !slices.Contains(f.closure.class.methods, f) {
		in.maybe(func() { in.guess(f, nil) })
		return
	}
	owner := f.closure.class
	self := in.prototype(owner)
	assigned := len(self.attributes.slots)
	in.guessMethods(owner, self)
	if len(self.attributes.slots) > assigned {
		in.guessMethods(owner, self) // an earlier method may read what a later one sets
	}
	in.guessOnInstances(owner)
}

// guessOnInstances runs the methods that nothing calls on real instances, which
// know what their constructors were given. Only what a method reads is certain:
// the inputs that an instance holds may be meant for its other methods.
func (in *interpreter) guessOnInstances(owner *class) {
	instances := slices.Clone(owner.instances)
	for _, heir := range owner.heirs {
		if len(heir.instances) == 0 && in.hasFuel() {
			instances = append(instances, in.prototype(heir)) // it may set what a mixin reads
		}
	}
	start := len(in.uses)
	for _, m := range owner.methods {
		if m.called || m.binding != plainMethod && m.binding != property || m.isInitializer() {
			continue
		}
		if receivers := slices.DeleteFunc(slices.Clone(instances), m.isOverriddenIn); len(receivers) > 0 {
			in.maybe(func() { in.guess(m, in.pick(receivers)) })
		}
	}
	for i, u := range in.uses[start:] {
		in.uses[start+i].consequence = u.doubtedIf(u.cause.Access != report.Read)
	}
}

func (f *function) isOverriddenIn(instance value) bool {
	def, ok := f.node.(*syntax.FunctionDef)
	return ok && definedIn(classOfReceiver(instance).lineage, def.Name) != definedIn(f.closure.class.lineage, def.Name)
}

func (f *function) isInitializer() bool {
	def, ok := f.node.(*syntax.FunctionDef)
	return ok && def.Name == "__init__"
}

func (in *interpreter) guessMethods(owner *class, self *object) {
	for _, m := range owner.methods {
		var receiver value
		switch {
		case m.guessed && m.isInitializer():
			continue
		case m.binding == classMethod:
			receiver = owner
		case m.binding != staticMethod:
			receiver = self
		}
		in.maybe(func() { in.guess(m, receiver) })
	}
}

// guess runs a function with arguments known only from their annotations and defaults.
func (in *interpreter) guess(f *function, receiver value) {
	outer := in.situation
	in.situation = situation{scope: f.closure, frame: in.frame, guessing: f.definition, conditions: conditions{doubted: f.doubted}}
	f.guessed = true
	locals := in.newScope(functionScope, f.closure)
	for i, param := range f.params {
		v := in.annotated(unknown, param.Annotation, f.closure)
		switch {
		case param.Kind == syntax.VarPositional:
			v = in.newList([]value{v}, false)
		case param.Kind == syntax.VarKeyword:
			v = in.mappingOf(v)
		case i == 0 && receiver != nil:
			v = receiver
		case f.defaults[i] != nil && f.defaults[i] != none:
			v = in.join(v, f.defaults[i])
		}
		locals.ensure(param.Name, v)
	}
	in.run(f, locals, &frame{receiver: orUnknown(receiver)})
	in.situation = outer
}

// prototype returns an instance of a class that was made with unknown arguments.
func (in *interpreter) prototype(c *class) *object {
	if c.prototype != nil {
		return c.prototype
	}
	c.prototype = &object{class: c, attributes: in.newDict(site{}), loose: true}
	c.prototype.attributes.open = true
	if initializer, ok := definedIn(c.lineage, "__init__").(*function); ok && in.nesting >= maxNesting {
		in.giveUp(tooDeep)
	} else if ok {
		in.guess(initializer, c.prototype)
	}
	return c.prototype
}
