package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// indexes are the places that a file tells its installer to search.
type indexes struct {
	// main replaces the installer's default index.
	main string
	// mainLine places main among a requirements file's includes.
	mainLine int
	extra    []string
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
	return Source{Kind: FromIndex, Index: x.main, ExtraIndexes: extra}
}
