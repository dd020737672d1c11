// Package callscan finds the suspicious calls of a Python file: those that do what
// a provider's SDK has no need to, such as start processes, use the network or run
// computed code. It also notes which plugin the file asks for. It only reads the
// syntax tree.
//
// Take the file
//
//	import os as o
//	run = o.system
//	def prepare():
//	    run(base64.b64decode(PAYLOAD))
//	prepare()
//
// [Scan] works in these steps:
//
//  1. The screen (screen.go) looks at the file's imports and names without a walk.
//     Nearly every generated file passes it and is done. This one imports os.
//  2. variables.go collects all that each name is ever bound to, in any order, so
//     that no branch can hide a binding: o is the module os, and run is o.system.
//  3. The examiner (examine.go) walks the file. It resolves each callee to dotted
//     names (resolve.go), here "os.system", which the catalogue (catalog.go) knows
//     to start a [Process]. routine.go excuses what the generator's helpers do.
//  4. digest.go hashes the arguments with all that the file feeds into them, so
//     that a caller can tell a changed call from one that only moved. They pass
//     through b64decode, which makes the call [DecodedCode].
//
// The result is one [Call], in the place "prepare", that runs on import.
//
// A file can also call what another file of the release defines. Such a call is
// called borrowed, and [FindWrappers] says which of them lead to a suspicious one.
package callscan
