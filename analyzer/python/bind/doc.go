// Package bind says what the names of a Python file stand for, as far as the
// text alone shows: which names a statement binds, in which scope, what a file
// imports, and in which order a class's ancestors are searched.
//
// It builds no table for a whole file. Each function answers for the node that it
// is given, so a caller pays only for what it asks: most of an SDK is the bodies
// of generated methods, which nobody needs bound.
//
// For the module
//
//	from . import net as _net
//	first, *rest = _net.zones()
//	match first:
//	    case {"size": size}:
//	        def resize(to): ...
//
// [Statements] yields the import, the assignment and the match as [Certain], and
// the def as [Conditional]. For these four, [Statement] yields _net; first and
// rest; size; and resize. [ScopeOf] the def has the one local, to. [ImportsOf]
// the first line gives an [Import] whose [Import.Absolute] module, in the file
// pkg/vm.py, is "pkg".
//
// The terms:
//
//   - A binding is one place that gives a name a value, declares it or deletes it.
//   - A block is a list of statements. The blocks of an if, a loop, a try, a with
//     and a match belong to the scope around them. The body of a def or a class
//     is a scope of its own.
//   - The reach of a block is how sure it is to run when the block around it does.
//   - A class's lineage is the class and its ancestors, in Python's method
//     resolution order.
package bind
