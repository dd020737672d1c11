// Package apidiff walks the APIs of two releases side by side and lists what
// changed, with one report.Change for each cause.
//
// The difficulty is that Pulumi's generator writes each thing many times. We
// call those copies twins, and all the twins of one thing a family. The input
// vpc of the resource Eip is also a field of EipArgs, a keyword of Eip.get and
// an output. A comparison of plain Python reports each, and buries its reader.
//
// # An example
//
// Suppose that a release drops the input rule from a resource:
//
//	old/queue.py     class QueueArgs:  def __init__(self, rule: QueueRuleArgs = None)
//	                 class Queue:      def __init__(self, resource_name, opts, rule=None)
//	                                   @property
//	                                   def rule(self) -> Output[outputs.QueueRule]
//	old/_inputs.py   class QueueRuleArgs
//	old/outputs.py   class QueueRule
//
// and that the new one has rules, a list of the same classes under new names.
//
//  1. Only the modules whose files differ are read (modules.go). Each public name
//     of the old one is looked up in the new, as an import would.
//  2. The two meanings of a name form an ownerPair, whose members are matched by
//     name (class.go, signature.go, fields.go). Here rule has no match, three
//     times: in QueueArgs, in Queue's constructor and among its outputs.
//  3. Each is recorded under the key (family, member, kind), where the family is
//     named by its head, Queue (twins.go). The three keys are equal, so they merge
//     into one change, Queue.rule is Gone, which keeps all three as its Places.
//  4. The classes QueueRuleArgs and QueueRule are gone as well. They are held back,
//     and then folded into the change that left them unused (removal.go).
//  5. The new member rules differs only in number, so it becomes the Successor,
//     with SimilarName as its evidence (successor.go).
//
// # Swaps
//
// A property may keep its name and take another class, as when RuleArgs becomes
// RuleV2Args. A program that writes a dict names neither, so the two classes are
// compared field by field, and a change in them is named by its path, as in
// Queue.rules[].port (swap.go).
//
// Package compat decides whether two types agree. integrity.go looks at the new
// release alone, for files that it could not import.
package apidiff
