package manifest

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// importLine is a line that may import a module, by a statement or by its name in a string.
var importLine = regexp.MustCompile(`(?m)^.*import.*$`)

// importedNames returns every word of the lines that may import a module, spelled as a package's name.
func importedNames(source []byte) map[string]bool {
	names := map[string]bool{}
	for _, line := range importLine.FindAllString(string(source), -1) {
		for word := range strings.FieldsFuncSeq(line, func(c rune) bool { return c == '.' || c == '-' || !isNameRune(c) }) {
			names[Normalize(word)] = true
		}
	}
	return names
}

// importedAmong returns those of some packages that the head's own code may import,
// each under its conventional name: pulumi_aws for pulumi-aws.
//
// It reads all that code, so it is only for the rare questions that no dependency
// file answers.
func (r *reader) importedAmong(ctx context.Context, packages []string) (map[string]bool, error) {
	imported := map[string]bool{}
	if len(packages) == 0 {
		return imported, nil
	}
	paths, err := r.proposal.Head.Paths(ctx)
	if err != nil {
		return nil, err
	}
	files, err := r.proposal.Head.Read(ctx, slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		folder := path.Dir(name)
		return path.Ext(name) != ".py" || declaresNothing(folder) || tree.HasAncestor(folder, r.layout.sdkPackages)
	}))
	if err != nil {
		return nil, err
	}
	words, isAnyUnread := map[string]bool{}, false
	for _, file := range files {
		isAnyUnread = isAnyUnread || (file.Err != nil && !errors.Is(file.Err, fs.ErrNotExist))
		maps.Copy(words, importedNames(file.Data))
	}
	for _, name := range packages {
		imported[name] = isAnyUnread || words[name]
	}
	return imported, nil
}

// dropLookalikes forgets the mentions of things that are only named like a provider,
// as the image in "FROM pulumi-runner:1.2.0" is. A name is a package's if it is spelled
// as a requirement or a release, if a dependency file declares it, or if the code imports it.
func (r *reader) dropLookalikes(ctx context.Context, base, head *resolution) error {
	isInDoubt := func(m mention) bool {
		return m.isBareName && IsProvider(m.name) && len(base.declarations[m.name])+len(head.declarations[m.name]) == 0
	}
	var doubted []string
	for _, f := range r.head {
		for _, m := range f.mentions {
			if isInDoubt(m) {
				doubted = append(doubted, m.name)
			}
		}
	}
	imported, err := r.importedAmong(ctx, doubted)
	if err != nil {
		return err
	}
	for _, f := range r.head {
		f.mentions = slices.DeleteFunc(f.mentions, func(m mention) bool {
			return head.isOwnProject(m.name) || (isInDoubt(m) && !imported[m.name])
		})
	}
	return nil
}
