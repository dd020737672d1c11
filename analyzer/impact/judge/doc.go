// Package judge decides what an upgrade does to each thing that a program does
// with an SDK. Package interpreter follows the program, and this package answers
// for the SDK's side: its modules, classes, functions and the values they give.
//
// The idea is to walk both releases at once. Every value of the SDK is a pair:
// what the same spelling means in the old release, and what it means in the new.
// Either half may be missing. Each operation is then tried on both halves.
//
// # An example
//
// Suppose that the new release drops max_age from the type Rule.
//
//	queue = demo.Queue("a", rules=[{"max_age": 1}])
//	queue.rules[0].max_age
//
// demo.Queue is a symbol that holds the class Queue of each release. Calling it
// pairs the two constructors into a recipient, and judges each keyword. Both take
// rules as a list of Rule, so the list's items are judged against Rule, which makes
// a recipient for the dict. Only its old half has the key "max_age". The new
// release rejects the key, and [blame.Index] names the finding that explains why.
// That is a [Use], and its range is the key.
//
// The call gives an instance, whose halves are both Queue. Reading rules gives
// list[Rule] twice, and [0] gives Rule twice. Again only the old half has max_age,
// so the attribute is a second use of the same finding.
//
// # Terms
//
// A symbol is a module, class, function or variable of the SDK. An instance is a
// value that the SDK describes by a type, from a resource down to a string. A
// recipient is whatever takes inputs by name: a constructor, a function, or the
// class that a dict stands for.
//
// A cause is the place in a finding that explains a use. A [Rejection] says that
// the new release certainly does not accept a use, whether or not anything
// explains it: the old release may have rejected it too, or not have had the class.
// Where the old release accepted a line, the two releases vouch for each other.
// Where it did not, the model of the new one stands alone, and a line is rejected
// only if nothing that the model cannot see could make it right.
//
// A value's shape is scalar, list or object; see package compat.
//
// The files go by operation: symbol.go and imports.go for names, call*.go for
// calls, input*.go for what they are given, instance*.go and operator.go for what
// is done with their results, and behaviour.go for changes that break no line.
// certainty.go says when a name is certainly missing, and log.go collects the uses.
// run.go shares the work among the cores.
package judge
