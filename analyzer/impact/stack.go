package impact

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// searchStacks looks for the provider's config keys in the files of stacks and projects.
func (s *search) searchStacks(causes *blame.Index) {
	files := slices.Clone(s.source.Stacks)
	for _, project := range s.source.Projects {
		files = append(files, project.File)
	}
	for _, root := range s.Old.Roots() {
		before := s.Old.Config(root)
		if before == nil || len(causes.Of(sdk.Ref{Module: before.Module})) == 0 {
			continue
		}
		for _, file := range files {
			if project := s.source.ProjectOf(file); s.governs(file) && (project == nil || !project.OtherRuntime) {
				s.searchStack(file, before, s.New.Config(root), causes)
			}
		}
	}
}

func (s *search) searchStack(file *program.File, config, next *sdk.Config, causes *blame.Index) {
	if file.Err != nil && !errors.Is(file.Err, fs.ErrNotExist) {
		s.cannotRead(file, file.Err)
	}
	prefix := config.Namespace + ":"
	var stack struct {
		Config yaml.Node `yaml:"config"`
	}
	if err := yaml.Unmarshal(file.Data, &stack); err != nil {
		if bytes.Contains(file.Data, []byte(prefix)) {
			s.cannotRead(file, err)
		}
		return
	}
	stored := sync.OnceValue(func() *storedYAML { return newStoredYAML(file.Data) })
	for _, key := range mappingKeys(&stack.Config, map[*yaml.Node]bool{}) {
		name, isProviders := strings.CutPrefix(key.Value, prefix)
		name = strings.TrimPrefix(name, "config:") // an older spelling, which Pulumi still reads
		field := config.Keys.Keyed(name)
		if !isProviders || field == nil || field.Wire != name {
			continue
		}
		// A key may keep its name in the stack's file and change it in Python.
		isKept := next != nil && next.Keys.Keyed(field.Wire) != nil
		for _, cause := range causes.Of(sdk.Ref{Module: config.Module}) {
			if cause.Kind == report.Gone && isKept {
				continue
			}
			if effect, outcome := configEffect(cause.Kind); cause.Member == field.Name && effect != "" {
				use := report.Use{Path: file.Path, Effect: cause.Limit(effect), What: key.Value, Outcome: outcome}
				stored().locate(&use, key)
				s.found = append(s.found, &foundUse{file: file, cause: cause, Use: use})
			}
		}
	}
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
		switch {
		case node.Kind == yaml.SequenceNode, i%2 == 1 && node.Content[i-1].Value == "<<":
			keys = append(keys, mappingKeys(child, seen)...)
		case i%2 == 0:
			keys = append(keys, child)
		}
	}
	return keys
}

func configEffect(change report.ChangeKind) (effect report.Effect, outcome string) {
	switch change {
	case report.Gone:
		return report.Silent, "is a setting that the provider no longer knows"
	case report.Retyped:
		return report.Possible, "now takes another type"
	case report.NowDeprecated:
		return report.Deprecated, "is deprecated"
	}
	return "", ""
}
