package manifest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

// This file fetches the files that read.go asks for, and parses their two sides.

// read fetches and parses files. It takes the unchanged ones from the head tree alone.
func (r *reader) read(ctx context.Context, paths []string) error {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if err := r.fetch(ctx, paths); err != nil {
		return err
	}
	var dependOnCore []string
	for _, name := range paths {
		r.requested[name] = true
		r.parse(name)
		for _, f := range []*file{r.base[name], r.head[name]} {
			if f != nil {
				dependOnCore = append(dependOnCore, f.dependOnCore...)
			}
		}
		if head := r.texts[name].head; r.changed[name] && head != nil && !r.head[name].isIrrelevant() {
			r.newContents[sha256.Sum256(head.Data)] = true
		}
	}
	r.watchToo(dependOnCore)
	return nil
}

// fetch adds to the texts those that are not yet among them.
func (r *reader) fetch(ctx context.Context, paths []string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { _, held := r.texts[name]; return held })
	if len(paths) == 0 {
		return nil
	}
	files, err := r.proposal.Head.Read(ctx, paths)
	if err != nil {
		return err
	}
	var differing []string
	for _, raw := range files {
		head := decoded(raw)
		r.texts[raw.Path] = sides{base: head, head: head}
		// A link to a changed file is not listed as changed, but reads the same.
		if r.changed[raw.Path] || (head != nil && r.newContents[sha256.Sum256(head.Data)]) {
			differing = append(differing, raw.Path)
		}
	}
	if len(differing) == 0 {
		return nil
	}
	if files, err = r.proposal.Base.Read(ctx, differing); err != nil {
		return err
	}
	for _, raw := range files {
		r.texts[raw.Path] = sides{base: decoded(raw), head: r.texts[raw.Path].head}
	}
	return nil
}

// decoded returns a file in UTF-8, or nil if it does not exist.
func decoded(raw tree.File) *tree.File {
	if errors.Is(raw.Err, fs.ErrNotExist) {
		return nil
	}
	raw.Data = document.Decode(raw.Data)
	if !bytes.Contains(raw.Data, []byte("\n")) { // its lines may end as on an old Mac
		raw.Data = bytes.ReplaceAll(raw.Data, []byte("\r"), []byte("\n"))
	}
	return &raw
}

// watchToo adds packages to those that are watched, and parses the files again.
func (r *reader) watchToo(names []string) {
	added := false
	for _, name := range names {
		if !r.watches(name) && !r.watchlist.Ignores(name) {
			r.evident[name], added = true, true
		}
	}
	if !added {
		return
	}
	for name := range r.requested {
		r.parse(name)
	}
}

// parse makes both sides of a file from its texts.
func (r *reader) parse(name string) {
	delete(r.base, name)
	delete(r.head, name)
	raw := r.texts[name]
	var texts [][]byte
	for _, side := range slices.Compact([]*tree.File{raw.base, raw.head}) {
		if side != nil {
			texts = append(texts, side.Data)
		}
	}
	kind := formatByContent(name, texts, r.referenced[name], func(text []byte) bool {
		f := readFile(tree.File{Path: name, Data: text}, &requirements, r.watches)
		return f.fault == nil && !f.isIrrelevant()
	})
	if raw.head != nil {
		r.head[name] = readFile(*raw.head, kind, r.watches)
	}
	if raw.base == raw.head && raw.head != nil {
		r.base[name] = r.head[name]
		return
	}
	if raw.base != nil {
		r.base[name] = readFile(*raw.base, kind, r.watches)
	}
	r.compareTexts(name, kind)
}

// compareTexts adds to a changed file what only its two sides together can show.
func (r *reader) compareTexts(name string, kind *format) {
	// An empty file stands in for a side that lacks it.
	raw, absent := r.texts[name], &file{path: name, format: kind, watched: r.watches, repeats: map[string]int{}}
	base, head := cmp.Or(r.base[name], absent), cmp.Or(r.head[name], absent)
	baseText, headText := cmp.Or(raw.base, &tree.File{}).Data, cmp.Or(raw.head, &tree.File{}).Data

	keepSwitchedFiles(base, head)
	for _, pin := range r.variablePins[name] {
		base.mentions = append(base.mentions, pin.mentionOf(pin.variable.base))
		head.mentions = append(head.mentions, pin.mentionOf(pin.variable.head))
	}
	if base.fault != nil || head.fault != nil {
		// Most prose ends here, and its key lines are never asked for.
		if !isProse(name) || formatOf(name) != nil || r.referenced[name] {
			base.keyLines, head.keyLines = base.findKeyLines(baseText), head.findKeyLines(headText)
		}
		return
	}
	if isReadWhole := kind.lock || kind == &requirements || kind == &otherLanguage || kind == &pulumiProject; isReadWhole {
		return
	}
	base.mentions = append(base.mentions, findMentions(name, string(baseText), string(headText), r.watches)...)
	head.mentions = append(head.mentions, findMentions(name, string(headText), string(baseText), r.watches)...)
	base.dropExplainedMentions()
	head.dropExplainedMentions()
	if kind == &otherText {
		pinMovedMentions(base, head)
	}
}
