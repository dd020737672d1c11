package rules

import "crypto/sha256"

// Contents is what is new in what a release ships, besides its Python API.
// Package audit works it out. Every path is that of a file of the new release,
// unless only the old one has the file.
//
// The values of the kinds in this file are part of findings' IDs.
type Contents struct {
	// HasOldRelease is false for an added package, in which everything is new.
	HasOldRelease bool
	// IsLibrary is true of the core and other hand-written packages. Their calls
	// and plugins are not looked at.
	IsLibrary bool

	Ambiguities  []Ambiguity
	RecordFaults []RecordFault

	RunnableFiles []RunnableFile
	// EntryPoints are declared as "name = module:function", or as a script's path.
	EntryPoints []Declaration
	// TopLevelNames are the packages and modules installed beside the release's own.
	TopLevelNames []Declaration

	// Encodings are those of the changed Python files that are not in UTF-8.
	Encodings []Declaration
	Calls     []FileCalls
	// HelperImports are other packages that the generator's helpers are told to import.
	HelperImports []Declaration

	PluginSettings []PluginSetting
	Dependencies   []Dependency
	BuildSteps     []BuildStep
}

// Digest stands for a file's content, or for a piece of code.
type Digest = [sha256.Size]byte

// Declaration is a piece of a release's own text, and where it stands.
type Declaration struct {
	Text string
	Path string
	// Line is 0 where it is not known.
	Line int
}

// Ambiguity is a reason why an installer might see other files than were compared.
type Ambiguity struct {
	// Name is the archive's entry, or the archive's own name.
	Name string
	// Kind and Detail say what the archive's reader saw, and Reason is its explanation.
	Kind, Detail, Reason string
}

// RecordFault is a file that the wheel's RECORD does not vouch for.
type RecordFault struct {
	Kind RecordFaultKind
	// Path is the wheel's own name for NoRecord.
	Path    string
	Content Digest
}

// RecordFaultKind says what is wrong with a row of RECORD.
type RecordFaultKind string

// The faults of a RECORD.
const (
	NoRecord  RecordFaultKind = "no-record"
	NoHash    RecordFaultKind = "no-hash"
	WeakHash  RecordFaultKind = "weak-hash"
	WrongHash RecordFaultKind = "wrong-hash"
)

// RunnableFile is a new or changed file that runs without an import of the
// package, or that runs and is not Python source.
type RunnableFile struct {
	Kind    RunnableKind
	Path    string
	IsNew   bool
	Content Digest
}

// RunnableKind says how a file gets to run.
type RunnableKind string

// The kinds of runnable file.
const (
	StartupFile RunnableKind = "startup"
	// Command is a script that is installed on the PATH.
	Command RunnableKind = "command"
	// DataModule is installed as data, but into a folder that Python imports from.
	DataModule     RunnableKind = "data-module"
	CompiledPython RunnableKind = "compiled-python"
	NativeCode     RunnableKind = "native"
	// OtherExecutable is a shell script, an archive of code, or a file with the mode of a program.
	OtherExecutable RunnableKind = "executable"
)

// FileCalls are the calls of one kind that one file makes, and did not make in this way.
type FileCalls struct {
	Kind  CallKind
	Path  string
	Calls []Call
}

// CallKind is what a call can do.
type CallKind string

// The kinds of call.
const (
	ProcessCall    CallKind = "process"
	NetworkCall    CallKind = "network"
	DynamicCode    CallKind = "dynamic-code"
	ComputedImport CallKind = "computed-import"
	DecodedCode    CallKind = "decoded-code"
)

// Call is a use of something that reaches outside the program.
type Call struct {
	// Callee is a name such as "os.system". With IsComputedMember it is the
	// module, as the "os" of getattr(os, name).
	Callee           string
	IsComputedMember bool
	// Function encloses the call, and is empty at the top level of the file.
	Function string
	Line     int
	// OnImport says that importing the file leads to the call.
	OnImport  bool
	Arguments Digest

	Difference CallDifference
	// Constant is the name and the file of the variable, for OtherConstant.
	Constant Declaration
}

// CallDifference says what is new about a call.
type CallDifference string

// The ways in which a call can be new.
const (
	// NewSite means that the function did not use the callee at all.
	NewSite        CallDifference = "site"
	OtherArguments CallDifference = "arguments"
	// OtherConstant is the same call, given a variable that another file has changed.
	OtherConstant CallDifference = "constant"
)

// PluginSetting is a value for the plugin that the old release did not ask for.
type PluginSetting struct {
	Field PluginField
	// Old and New are empty where the release gives no value.
	Old, New string
	Path     string
	Line     int
}

// PluginField is one thing that decides which program Pulumi runs for an SDK.
type PluginField string

// The fields of a plugin.
const (
	PluginName   PluginField = "name"
	PluginServer PluginField = "server"
	// PluginParameterization names the provider that a general plugin stands for,
	// and PluginLoads is where the plugin gets that provider from.
	PluginParameterization PluginField = "parameterization"
	PluginLoads            PluginField = "loads"
)

// Dependency is a package, or Python itself, of which the new release asks
// something that the old one did not.
type Dependency struct {
	Name       string
	Path       string
	Difference DependencyDifference
	Role       DependencyRole
	// URL is set for FromURL.
	URL string
	// OldRanges and NewRanges are set for OtherMajor and HigherMinimum. There is
	// one for each marker, as written.
	OldRanges, NewRanges []string
}

// DependencyRole says what a package is to Pulumi.
type DependencyRole uint8

// The roles of a dependency.
const (
	// Foreign is any package that has none of the other roles.
	Foreign DependencyRole = iota
	Core
	Provider
	// GeneratorHelper is a small package that the generator's own code uses, such as typing-extensions.
	GeneratorHelper
)

// DependencyDifference says what is new about a dependency.
type DependencyDifference string

// The ways in which a dependency can differ.
const (
	NewlyNeeded DependencyDifference = "needed"
	// NewlyNeededByExtra is about an extra that the old release had too.
	NewlyNeededByExtra DependencyDifference = "needed-by-extra"
	FromURL            DependencyDifference = "url"
	OtherMajor         DependencyDifference = "major"
	HigherMinimum      DependencyDifference = "minimum"
)

// BuildStep is something that building the new sdist does, and the old one did not.
type BuildStep struct {
	Kind BuildStepKind
	// Text is the package, file, address or command. For UnreadableSettings it is the parser's error.
	Text string
	Path string
}

// BuildStepKind says what a build does.
type BuildStepKind string

// The kinds of build step.
const (
	NeedsTool           BuildStepKind = "tool"
	Compiles            BuildStepKind = "compiles"
	InstallsStartupFile BuildStepKind = "startup-file"
	FetchesPackages     BuildStepKind = "fetches"
	RunsOwnCommand      BuildStepKind = "command"
	RunsOwnBackend      BuildStepKind = "backend"
	UnreadableSettings  BuildStepKind = "unreadable"
)
