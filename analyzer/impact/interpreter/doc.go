// Package interpreter runs a Python program on descriptions of values, to learn
// which of an SDK's classes, functions and outputs each line touches.
//
// Searching the text cannot tell that. A keyword may be written far from the call
// that sends it, and "name" may be anybody's attribute. Running the program can,
// but a Pulumi program must not be run: it is somebody else's code, and it needs
// a cloud. So this is an abstract interpreter. It follows the statements as Python
// would, and where a value depends on the outside world it carries on with a
// description, such as "some string" or "one of these two dicts".
//
// # An example
//
//	import pulumi_aws as aws                       # 1
//	def database(name, **extra):                   # 2
//	    return aws.rds.Instance(name, **extra)     # 3
//	shape = {"name": "shop"}                       # 4
//	if is_live():                                  # 5
//	    shape["multi_az"] = True                   # 6
//	db = database("db", **shape)                   # 7
//	url = db.address.apply(lambda a: a + ":5432")  # 8
//
// Line 1 asks the [SDK] for its module, and binds aws to the [Symbol] that it
// gives. Line 2 binds a function; its body does not run yet. Line 4 makes a dict
// whose one entry remembers where its key is written. Line 5 cannot be decided,
// so both ways are run and then joined: shape may or may not have "multi_az".
//
// Line 7 runs the body with these arguments. On line 3 the interpreter asks the
// symbol aws for its attribute rds, that for Instance, and calls the result. The
// SDK's side now sees a call of rds.Instance with the key "name", and if the new
// release has lost that input, it reports line 4, where the key can be mended. It
// answers with an [Instance], so line 8 is known to read that resource's output
// address, and the lambda runs on what the output resolves to.
//
// # What is modelled where
//
// This package models Python and knows nothing of releases or findings. It meets
// the SDK only through the interfaces in sdk.go, which package judge implements.
// Package value holds the descriptions and the memory. Here,
//
//   - [Interpreter] runs statements, expressions, functions and classes;
//   - importer loads the repository's modules and binds what an import names;
//   - annotations falls back on a type hint for a value that is unknown;
//   - library stands in for built-ins, the standard library and the core pulumi.
//
// Modules run in import order, within a [program.Schedule]. A call runs the function's body anew, so a helper
// is judged by what each caller hands it. When a module is done, each function
// that no call has run in full is run once more, on its annotations alone.
//
// # Terms
//
// A use is a range of the program that an upgrade touches. The SDK's side
// records them, in its [UseLog].
//
// Code is doubted when it may never run on the new release: it lies behind
// hasattr(aws, "NewName"), in an except ImportError, or under a constant that is
// switched off. A use in doubted code is possible at most, and never a hit. Doubt
// also sticks to the keys and constants that such code sets.
//
// A condition is decided when its answer is known. Otherwise both branches run.
//
// Fuel pays for running something a second time; see [value.Fuel]. When it runs
// out, or another limit is met, no code is passed over in silence. A value is
// dropped when the run goes on with Unknown in its place, and a file is overrun
// when some of its code could not be followed. The [Result] lists both.
package interpreter
