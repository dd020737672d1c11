package fix

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/successor"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// mendSetting proposes edits for a key in a stack's file, or returns nil.
func (p *proposer) mendSetting(use *report.Use) *candidate {
	if !use.HasPlace() {
		return nil
	}
	finder, oldAPI := p.removed, p.Old
	if use.Effect == report.Deprecated {
		finder, oldAPI = p.deprecated, p.New
	}
	var owners successor.Owners
	owners.Old, _ = oldAPI.Resolve(sdk.Ref{Module: use.Place.Owner.Module})
	owners.New, _ = p.New.Resolve(sdk.Ref{Module: use.Place.Owner.Module})
	old := successor.Fields(oldAPI, owners.Old, report.Passed).Named(use.Place.Member)
	found := successor.Member{Field: successor.Fields(p.New, owners.New, report.Passed).Named(use.Place.Member)}
	if found.Field == nil || use.Effect == report.Deprecated {
		found = finder.Member(owners, use.Place.Member, report.Passed)
	}
	if old == nil || found.Field == nil || !isIdentifier(found.Wire) || found.Wire == old.Wire {
		return nil
	}
	// The config's types are all str where the provider's are not, so the provider's own inputs say more.
	if flip, isKnown := p.providerFlip(finder, oldAPI, use.Place.Owner.Module, old.Name, found.Name); isKnown {
		found.Flip = flip
	} else if found.Evidence == report.SimilarName && len(found.Name) != len(old.Name) {
		return nil
	}
	if found.Flip.NowSingle || found.Doubt == successor.Opposite || found.ForTrue != "" {
		return nil
	}

	data := p.original(use.Path)
	encode := encoderOf(data)
	inside := bytes.LastIndex(data[use.Bytes.Start:use.Bytes.End], []byte(encode(old.Wire)))
	if inside < 0 {
		return nil
	}
	start := use.Bytes.Start + inside
	newKey := strings.TrimSuffix(use.What, old.Wire) + found.Wire
	c := &candidate{path: use.Path, reach: use.Bytes, actions: []action{writeFor(newKey, use.What)}}
	c.edits = []report.Edit{{Path: use.Path, Start: start, End: start + len(encode(old.Wire)), Text: encode(found.Wire)}}
	if found.Flip.NowList {
		c.actions[0] = c.actions[0].with(", as a list")
		c.edits = append(c.edits, wrapSetting(use.Path, data, use.Bytes.End)...)
	}
	c.check(checksOfDoubts[found.Doubt])
	// A program may read the setting itself: pulumi.Config("aws").get("assumeRole").
	if slices.ContainsFunc(p.Graph.Sources, func(file *program.File) bool {
		return bytes.Contains(file.Data, []byte(old.Wire+`"`)) || bytes.Contains(file.Data, []byte(old.Wire+"'"))
	}) {
		c.check(checkOtherReaders)
	}
	if !movesOnlyKey(data, revise(data, c.edits).edited, use.What, newKey, found.Flip.NowList) {
		return nil
	}
	return c
}

// providerFlip compares two inputs of the Provider resource, which mirror the config's keys.
func (p *proposer) providerFlip(finder *successor.Finder, oldAPI *sdk.API, configModule, oldName, newName string) (report.Flip, bool) {
	input := func(api *sdk.API, name string) *sdk.Field {
		provider, _ := api.Lookup(bind.Root(configModule), codegen.ProviderClass)
		return successor.Fields(api, provider, report.Passed).Named(name)
	}
	oldInput, newInput := input(oldAPI, oldName), input(p.New, newName)
	if oldInput == nil || newInput == nil {
		return report.Flip{}, false
	}
	return finder.Fits(oldInput.Type, newInput.Type, report.Passed)
}

// encoderOf returns how a YAML file stores ASCII: as it is, or in UTF-16.
func encoderOf(data []byte) func(string) string {
	return func(text string) string {
		switch spaced := strings.Join(strings.Split(text, ""), "\x00"); {
		case bytes.HasPrefix(data, []byte("\xff\xfe")):
			return spaced + "\x00"
		case bytes.HasPrefix(data, []byte("\xfe\xff")):
			return "\x00" + spaced
		default:
			return text
		}
	}
}

var (
	// blockValue ends with the last two spaces before a value that starts on a later line.
	blockValue = regexp.MustCompile(`^ *:(?:[ \t]*(?:#[^\r\n]*)?\r?\n)+ *  `)
	// inlineValue captures a value that is on the line of its key.
	inlineValue = regexp.MustCompile(`^ *: +([^\r\n#]*[^\s#])`)
)

// wrapSetting makes a list of the value after a key. A block needs only a dash in
// its first line's indentation, since YAML lets a list be as far left as its key.
func wrapSetting(path string, data []byte, keyEnd int) []report.Edit {
	if at := blockValue.FindIndex(data[keyEnd:]); at != nil {
		return []report.Edit{{Path: path, Start: keyEnd + at[1] - 2, End: keyEnd + at[1] - 1, Text: "-"}}
	}
	if at := inlineValue.FindSubmatchIndex(data[keyEnd:]); at != nil {
		start, end := keyEnd+at[2], keyEnd+at[3]
		return []report.Edit{{Path: path, Start: start, End: start, Text: "["}, {Path: path, Start: end, End: end, Text: "]"}}
	}
	return nil
}

// movesOnlyKey reads a stack's file before and after its edits, and reports whether
// one value has another key, and all else is the same.
func movesOnlyKey(original, edited []byte, oldKey, newKey string, isWrapped bool) bool {
	var want, got struct{ Config map[string]any }
	if yaml.Unmarshal(original, &want) != nil || yaml.Unmarshal(edited, &got) != nil {
		return false
	}
	value := want.Config[oldKey]
	if isWrapped {
		// Text may be JSON for the whole value, "secure" encrypts it whole, and "value" is a project's way to give one.
		fields, isObject := value.(map[string]any)
		if !isObject || fields["secure"] != nil || fields["value"] != nil {
			return false
		}
		value = []any{value}
	}
	if _, isTaken := want.Config[newKey]; isTaken || want.Config == nil {
		return false
	}
	delete(want.Config, oldKey)
	want.Config[newKey] = value
	return reflect.DeepEqual(want, got)
}
