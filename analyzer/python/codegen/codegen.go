// Package codegen is the one home of the conventions of Pulumi's generator of
// Python SDKs: what it calls its files, classes, functions and helpers.
//
// The generator writes one thing of a provider's schema several times, and these
// copies are called twins. For a resource Bucket with a nested type BucketRule,
// and a function getBucket, it writes:
//
//	pulumi_demo/
//	  _utilities.py     helpers that every other file calls
//	  provider.py       Provider
//	  config/vars.py    _ExportableConfig, with a property for each config key
//	  bucket.py         Bucket, BucketArgs, _BucketState
//	  get_bucket.py     get_bucket, get_bucket_output, GetBucketResult, AwaitableGetBucketResult
//	  _inputs.py        BucketRuleArgs, BucketRuleArgsDict
//	  outputs.py        BucketRule
//	  _enums.py         the enums
//
// The package only maps names to names. It reads no file and no syntax.
package codegen

import "strings"

// CorePackage is the root package of Pulumi's own library, the core, which every SDK imports.
const CorePackage = "pulumi"

// The generator's modules, by the last part of their names.
const (
	UtilitiesModule = "_utilities"
	InputsModule    = "_inputs"
	OutputsModule   = "outputs"
	EnumsModule     = "_enums"
	ProviderModule  = "provider"
	// tablesModule mapped Python names to wire names until 2021.
	tablesModule = "_tables"
)

// Files in an SDK's root package.
const (
	UtilitiesFile = UtilitiesModule + ".py"
	// PluginFile names the provider's binary and where it is downloaded from.
	PluginFile = "pulumi-plugin.json"
)

// IsTypesModule reports whether the last part of a module's name is one of the
// three in which a package's nested types and enums are gathered.
func IsTypesModule(lastPart string) bool {
	return lastPart == InputsModule || lastPart == OutputsModule || lastPart == EnumsModule
}

// IsDataModule reports whether the last part of a module's name is that of a
// generated module which holds only types or tables, and so has nothing to call.
func IsDataModule(lastPart string) bool { return IsTypesModule(lastPart) || lastPart == tablesModule }

// IsSDKFolder reports whether a folder is the root package of a generated SDK.
// The function holds says whether the folder has a file of some name.
func IsSDKFolder(folderName string, holds func(file string) bool) bool {
	if !holds(UtilitiesFile) {
		return false
	}
	// SDKs from before 2022 have no plugin file.
	return holds(PluginFile) || (strings.HasPrefix(folderName, "pulumi") && holds(ProviderModule+".py") && holds("py.typed"))
}

// Config keys were variables of the config module until mid-2021, and are
// properties of a class since.
const (
	// ConfigVariable holds the pulumi.Config that the keys are read from.
	ConfigVariable = "__config__"
	ConfigClass    = "_ExportableConfig"
)

// ConfigModule returns the module that defines the config keys of the SDK with a given root package.
func ConfigModule(root string) string { return root + ".config.vars" }

// Names in a generated resource or function.
const (
	ProviderClass = "Provider"
	// InternalInit holds the real body of a resource's constructor.
	InternalInit = "_internal_init"
	// ConfigureMethod held the body of an Args class's constructor for a month
	// of 2023, and stored each value by calling ConfigureSetter.
	ConfigureMethod = "_configure"
	ConfigureSetter = "_setter"
	// GetMethod is the static method that reads an existing resource.
	GetMethod = "get"

	ResourceNameParam = "resource_name"
	OptionsParam      = "opts"
	// ArgsParam takes all of a resource's inputs as one Args object.
	ArgsParam = "args"

	// PropsVariable collects a resource's inputs. It is also the constructor's last parameter.
	PropsVariable = "__props__"
	// InvokeArgsVariable collects a function's inputs, and InvokeResultVariable takes the provider's answer.
	InvokeArgsVariable   = "__args__"
	InvokeResultVariable = "__ret__"

	// InputTypeDecorator and OutputTypeDecorator are the core's, as in @pulumi.input_type.
	InputTypeDecorator  = "input_type"
	OutputTypeDecorator = "output_type"
)

// IsInputParam reports whether a parameter of a resource's constructor is one of
// the provider's inputs, and not one that every resource has.
func IsInputParam(name string) bool {
	return name != ResourceNameParam && name != OptionsParam && name != ArgsParam
}

// IsResourceBase reports whether a class of the core, such as CustomResource, makes its subclasses resources.
func IsResourceBase(name string) bool {
	return name == "Resource" || name == "CustomResource" || name == "ComponentResource" || name == "ProviderResource"
}

// Helpers in _utilities.py.
const (
	// LazyImport returns a module that is run only when an attribute of it is first read.
	LazyImport = "lazy_import"
	// Register tells the core which module and class stand for each type token.
	Register          = "register"
	DownloadURLGetter = "get_plugin_download_url"
	// PackageGetter registers a parameterized provider with the engine. Each resource
	// and function of such an SDK hands the core a call of it to await.
	PackageGetter = "get_package"
)

// IsLazyImport reports whether a function is lazy_import, or the helper behind it in some versions.
func IsLazyImport(function string) bool {
	return function == LazyImport || function == "_lazy_import_temp"
}

// IsEnvGetter reports whether a function is get_env, get_env_bool or the like.
func IsEnvGetter(function string) bool { return strings.HasPrefix(function, "get_env") }

// IsHelper reports whether generated code calls a function of this name in _utilities.py.
func IsHelper(function string) bool {
	switch function {
	case "get_env", "get_env_bool", "get_env_int", "get_env_float", "get_version", "get_semver_version", PackageGetter,
		"get_resource_args_opts", "get_resource_opts_defaults", "get_invoke_opts_defaults", DownloadURLGetter,
		Register, LazyImport, "lift_output_func", "call_plain", "call_plain_single", "configure", "deprecated":
		return true
	}
	return false
}

// Fold keeps what a name's spellings in snake_case and in camelCase have in common.
func Fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Singular is crude, and need only give one text for both numbers of a word.
func Singular(word string) string {
	if stem, found := strings.CutSuffix(word, "ies"); found {
		return stem + "y"
	}
	return strings.TrimRight(word, "es")
}

// LooseName is the same for names that differ only in number, case or underscores,
// as rule and rules do, or ip_v4_rule and ipv4_rule.
func LooseName(name string) string { return Singular(Fold(name)) }
