package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

// indexes are the places that a file tells its installer to search.
type indexes struct {
	// main replaces the installer's default index.
	main string
	// mainLine places main among a requirements file's includes.
	mainLine int
	extra    []string
	// first are those of extra that are asked before main, in order.
	first []string
	// off leaves only the extra places.
	off      bool
	bindings []binding
}

// binding ties the packages that match a pattern to one source.
type binding struct {
	pattern string
	source  Source
}

func (x indexes) isEmpty() bool { return x.main == "" && !x.off && len(x.extra)+len(x.bindings) == 0 }

// absorb adds the options of a later file, as pip does.
func (x *indexes) absorb(later indexes) {
	x.main, x.off = cmp.Or(later.main, x.main), x.off || later.off
	x.first = append(x.first, later.first...)
	x.extra, x.bindings = append(x.extra, later.extra...), append(x.bindings, later.bindings...)
}

// sourceOf returns the source of a package that names none itself.
func (x indexes) sourceOf(name string) Source {
	if at := slices.IndexFunc(x.bindings, func(b binding) bool { return matchesAny([]string{b.pattern}, name) }); at >= 0 {
		return x.bindings[at].source
	}
	extra := slices.Compact(slices.Sorted(slices.Values(x.extra)))
	if x.off {
		kind := FromPath
		if slices.ContainsFunc(extra, isAddress) {
			kind = FromURL
		}
		return Source{Kind: kind, Location: strings.Join(extra, " ")}
	}
	if extra = slices.DeleteFunc(extra, func(index string) bool { return index == x.main }); len(extra) == 0 {
		extra = nil
	}
	source := Source{Kind: FromIndex, Index: x.main, ExtraIndexes: extra}
	for _, index := range x.first {
		if index != x.main && !slices.Contains(source.FirstIndexes, index) {
			source.FirstIndexes = append(source.FirstIndexes, index)
		}
	}
	return source
}

// addUVIndex adds an index that uv asks before its default one, unless the options
// tell it to pool them all as pip does.
func (x *indexes) addUVIndex(address string, options *document.Value) {
	x.extra = append(x.extra, address)
	if options.Get("index-strategy").Text() != "unsafe-best-match" {
		x.first = append(x.first, address)
	}
}

// choices are the options that say which of an index's files an installer takes.
type choices struct {
	preReleases bool
	// formats are the packages that --no-binary and --only-binary name, in order.
	formats []formatChoice
}

type formatChoice struct {
	// name is a package's, ":all:" or ":none:".
	name     string
	noBinary bool
}

func (c choices) isEmpty() bool { return !c.preReleases && len(c.formats) == 0 }

func (c *choices) absorb(later choices) {
	c.preReleases, c.formats = c.preReleases || later.preReleases, append(c.formats, later.formats...)
}

func (c *choices) addFormats(names string, noBinary bool) {
	for name := range strings.SplitSeq(names, ",") {
		if name = strings.TrimSpace(name); !strings.HasPrefix(name, ":") {
			name = Normalize(name)
		}
		c.formats = append(c.formats, formatChoice{name, noBinary})
	}
}

// applyTo follows pip: the last option that concerns a package wins.
func (c choices) applyTo(name string, r *Requirement) {
	r.PreReleases = r.PreReleases || c.preReleases
	for _, choice := range c.formats {
		if choice.name == name || choice.name == ":all:" {
			r.NoBinary = choice.noBinary && r.Source.Kind == FromIndex
		} else if choice.name == ":none:" && choice.noBinary {
			r.NoBinary = false
		}
	}
}
