package impact

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/wheelwatch/wheelwatch/analyzer/coverage"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/judge"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

const failsThePreview = "fails the preview, as the provider does not know the setting"

// engineSettings are keys in a provider's namespace that Pulumi itself reads.
var engineSettings = []string{"version", "pluginDownloadURL", "pluginDownloadUrl"}

// stackSearch looks for one provider's settings in the files of stacks and projects.
type stackSearch struct {
	*search
	root string
	// oldConfig and newConfig may be nil, but not both.
	oldConfig, newConfig *sdk.Config
	namespace            string
	isBridged            func() bool
	// defaultProviderUsers holds the folders of the projects that use the
	// package, and never construct a Provider of their own.
	defaultProviderUsers func() []string
}

func (s *search) searchStacks(declarations []judge.Declaration) {
	if len(s.graph.Stacks) == 0 {
		return
	}
	for _, root := range s.packages() {
		stacks := &stackSearch{
			search: s, root: root, oldConfig: s.Old.Config(root), newConfig: s.New.Config(root),
			isBridged:            sync.OnceValue(func() bool { return isBridged(s.New, root) }),
			defaultProviderUsers: sync.OnceValue(func() []string { return s.defaultProviderUsers(declarations) }),
		}
		for _, config := range []*sdk.Config{stacks.newConfig, stacks.oldConfig} {
			if config != nil {
				stacks.namespace = config.Namespace
			}
		}
		for _, file := range s.graph.Stacks {
			if stacks.namespace != "" && !s.ignores(file.Path) {
				stacks.searchFile(file)
			}
		}
	}
}

func (s *stackSearch) searchFile(file *program.File) {
	prefix := s.namespace + ":"
	// Without its zero bytes, a file in UTF-16 can be searched like any other.
	if file.Err == nil && !strings.Contains(strings.ReplaceAll(string(file.Data), "\x00", ""), prefix) {
		return
	}
	var stack struct {
		Config yaml.Node `yaml:"config"`
	}
	err := file.Err
	if err == nil {
		err = yaml.Unmarshal(file.Data, &stack)
	}
	if err != nil {
		s.gaps = append(s.gaps, coverage.Gap{
			Path: file.Path, Cause: "might use the provider, and could not be read: " + err.Error(), WayOut: "mend it, or " + orIgnore,
			InUse:  !errors.Is(err, fs.ErrNotExist) && !hasPlaceholder(file.Path) && !hasPlaceholder(string(file.Data)),
			Edited: s.changed[file.Path], Breakable: s.oldConfig != nil && len(s.causes.Of(sdk.Ref{Module: s.oldConfig.Module})) > 0,
		})
		return
	}

	stored := sync.OnceValue(func() *storedYAML { return newStoredYAML(file.Data) })
	for _, key := range mappingKeys(&stack.Config, map[*yaml.Node]bool{}) {
		name, isProviders := strings.CutPrefix(key.Value, prefix)
		if !isProviders {
			continue
		}
		name = strings.TrimPrefix(name, "config:") // an older spelling, which Pulumi still reads
		uses := s.usesOfChanges(name)
		if len(uses) == 0 && s.isRejected(file, name) {
			rejection := judge.Rejection{Symbol: "config." + name, Reason: report.NoSuchSetting, ByOldToo: !s.knows(s.Old, s.oldConfig, name)}
			uses = []*foundUse{{Use: report.Use{Effect: report.Fails, Outcome: failsThePreview}, rejection: rejection}}
		}
		for _, use := range uses {
			use.file, use.Path, use.What = file, file.Path, key.Value
			stored().locate(&use.Use, key)
			s.found = append(s.found, use)
		}
	}
}

// usesOfChanges returns a use, still without its place, for each change to a setting.
func (s *stackSearch) usesOfChanges(name string) []*foundUse {
	if s.oldConfig == nil {
		return nil
	}
	field := s.oldConfig.Keys.Keyed(name)
	if field == nil || field.Wire != name {
		return nil
	}
	// A key may keep its name in the stack's file and change it in Python.
	isKept := s.newConfig != nil && s.newConfig.Keys.Keyed(name) != nil
	var uses []*foundUse
	for _, cause := range s.causes.Of(sdk.Ref{Module: s.oldConfig.Module}) {
		var use report.Use
		switch {
		case cause.Member != field.Name:
			continue
		case cause.Kind == report.Gone && !isKept && s.isBridged():
			use = report.Use{Effect: cause.Limit(report.Fails), Outcome: failsThePreview}
		case cause.Kind == report.Gone && !isKept:
			use = report.Use{Effect: cause.Limit(report.Silent), Outcome: "is a setting that the provider no longer knows"}
		case cause.Kind == report.Retyped:
			use = report.Use{Effect: report.Possible, Outcome: "now takes another type"}
		case cause.Kind == report.NowDeprecated:
			use = report.Use{Effect: report.Deprecated, Outcome: "is deprecated"}
		default:
			continue
		}
		uses = append(uses, &foundUse{Use: use, cause: cause})
	}
	return uses
}

// isRejected reports whether a setting certainly fails on the new release. Only a
// bridged provider is known to refuse one, and only its default instance gets them.
func (s *stackSearch) isRejected(file *program.File, name string) bool {
	project := s.graph.ProjectOf(file)
	// A project called "aws" keeps its own settings under aws: too.
	if project == nil || project.Name == s.namespace || s.newConfig == nil || s.knows(s.New, s.newConfig, name) {
		return false
	}
	return slices.Contains(s.defaultProviderUsers(), project.Dir) && s.isBridged()
}

// knows reports whether a release may accept a setting.
func (s *stackSearch) knows(api *sdk.API, config *sdk.Config, name string) bool {
	if slices.Contains(engineSettings, name) || (config != nil && config.Keys.Keyed(name) != nil) {
		return true
	}
	provider, _ := api.Lookup(s.root, codegen.ProviderClass)
	if provider.Class == nil {
		return true
	}
	constructor := api.Constructor(provider.Class)
	return constructor == nil || constructor.MoreKeywords || constructor.Params.Keyed(name) != nil
}

func (s *search) defaultProviderUsers(declarations []judge.Declaration) []string {
	var declaring, configuring []*program.File
	for _, declaration := range declarations {
		if declaration.Symbol == codegen.ProviderClass {
			configuring = append(configuring, declaration.File)
		} else {
			declaring = append(declaring, declaration.File)
		}
	}
	withOwn := s.projectsReaching(configuring)
	return slices.DeleteFunc(s.projectsReaching(declaring), func(dir string) bool { return slices.Contains(withOwn, dir) })
}

// isBridged reports whether a provider wraps one of Terraform's. Only their
// resources take state in get(resource_name, id, opts, …).
func isBridged(api *sdk.API, root string) bool {
	for _, name := range api.Modules() {
		if bind.Root(name) != root || api.IsPackage(name) || codegen.IsDataModule(bind.LastPart(name)) {
			continue
		}
		for symbol := range api.Module(name).Defined() {
			if symbol.Class == nil || symbol.Class.Resource == nil {
				continue
			}
			if get := api.Method(symbol.Class, codegen.GetMethod); get != nil {
				return len(get.Params) > len([]string{codegen.ResourceNameParam, "id", codegen.OptionsParam})
			}
		}
	}
	return false
}

// mappingKeys lists the keys of a mapping, with those that it merges in.
func mappingKeys(node *yaml.Node, seen map[*yaml.Node]bool) []*yaml.Node {
	if seen[node] {
		return nil
	}
	seen[node] = true
	var keys []*yaml.Node
	if node.Kind == yaml.AliasNode {
		return mappingKeys(node.Alias, seen)
	}
	for i, child := range node.Content {
		isMerged := i%2 == 1 && node.Content[i-1].Value == "<<"
		switch {
		case node.Kind == yaml.SequenceNode, isMerged:
			keys = append(keys, mappingKeys(child, seen)...)
		case i%2 == 0:
			keys = append(keys, child)
		}
	}
	return keys
}
