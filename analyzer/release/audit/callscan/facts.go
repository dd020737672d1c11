package callscan

import (
	"crypto/sha256"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Facts is what one file shows. For generated code it is nearly always empty.
type Facts struct {
	// Encoding names the source's encoding, unless that is UTF-8.
	Encoding string
	Calls    []Call
	// Borrowed are calls of what other files may define. Wrappers gives their Kind.
	Borrowed []Call
	// Modules are the top-level packages that lazy_import and register are told to import.
	Modules []Setting
	// Constants are the file's top-level variables, which may feed the Calls of
	// another file.
	Constants []Constant
	Plugin    []Setting
	// Setup holds the arguments of setup() that install or run something else.
	Setup []Setting

	// callers holds, for each top-level definition, those that call it.
	callers map[string][]string
}

// Call is a use of something that reaches outside the program. Passing such a
// function around counts, since whoever gets it can call it.
type Call struct {
	Kind Kind
	// Callee is the name after aliases are followed, such as "os.system".
	Callee string
	// Place is the enclosing function, such as "Chart.render", or empty for
	// code that runs on import.
	Place string
	Line  int
	// OnImport says that importing the file leads to the call, perhaps through
	// the file's own functions.
	OnImport bool
	// Arguments changes with the arguments and with what the file feeds into
	// them, but not with their layout.
	Arguments Digest
	// Imported names what the arguments take from other files.
	Imported []string
}

// Kind is what a Call can do.
type Kind uint8

// The kinds of call.
const (
	harmless Kind = iota
	Process
	Network
	// DynamicCode is exec, eval, native code, or a function picked at run time.
	DynamicCode
	ComputedImport
	// DecodedCode is a Process or DynamicCode call on something decoded first.
	DecodedCode
)

// Digest stands for a piece of code.
type Digest [sha256.Size]byte

// Constant is one assignment to a top-level variable.
type Constant struct {
	Name  string
	Value Digest
}

// Setting is a value that the code gives to a Field.
type Setting struct {
	Field Field
	// Value is the string itself, or the source of an expression that computes it.
	Value string
	Line  int
}

// Field names a Setting.
type Field string

// The fields of Facts.Plugin.
const (
	PluginName    Field = "name"
	PluginVersion Field = "version"
	PluginServer  Field = "server"
	// ParameterizedName is the provider that a parameterized plugin stands for.
	ParameterizedName Field = "parameterization"
	// PluginParameter is a parameterized provider's value, in base64.
	PluginParameter Field = "parameter"
)

// importedPackage is the field of Facts.Modules.
const importedPackage Field = "package"

// The fields of Facts.Setup.
const (
	InstallRequires Field = "install_requires"
	SetupRequires   Field = "setup_requires"
	Scripts         Field = "scripts"
	EntryPoints     Field = "entry_points"
	ExtModules      Field = "ext_modules"
	DataFiles       Field = "data_files"
	DependencyLinks Field = "dependency_links"
)

// Scan examines a file. module is nil if the source did not parse. The result
// keeps nothing of either.
func Scan(src []byte, module *syntax.Module) Facts {
	if module == nil {
		return Facts{Encoding: syntax.Encoding(src)}
	}
	facts := Facts{Encoding: module.Encoding, Constants: constants(module)}
	if needsExamining(module) {
		examine(module, &facts)
	}
	return facts
}
