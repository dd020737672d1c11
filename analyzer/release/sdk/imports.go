package sdk

import "github.com/wheelwatch/wheelwatch/analyzer/python/syntax"

func (e *extractor) importModules(s *syntax.Import, when reach) {
	for _, alias := range s.Names {
		source := e.source(Ref{Module: alias.Name})
		if alias.AsName == "" && alias.Binds() != alias.Name {
			source = e.source(Ref{Module: alias.Binds()})
		}
		e.bind(alias.Binds(), binding{source: source, line: alias.Start.Line}, when)
	}
}

func (e *extractor) importNames(s *syntax.ImportFrom, when reach) {
	module := e.absolute(s)
	if module == "" {
		return
	}
	for _, alias := range s.Names {
		if alias.Name == "*" {
			e.module.Stars = append(e.module.Stars, e.intern(module))
			continue
		}
		source := e.source(Ref{module, alias.Name})
		e.bind(alias.Binds(), binding{source: source, line: alias.Start.Line}, when)
	}
}

// absolute names an import's source, or returns "" if it climbs past the root.
func (e *extractor) absolute(s *syntax.ImportFrom) string {
	if s.Level == 0 {
		return s.Module
	}
	base, climbs := e.module.Name, s.Level
	if isPackageFile(e.module.Path) {
		climbs--
	}
	for range climbs {
		base = Parent(base)
	}
	if base == "" {
		return ""
	}
	return join(base, s.Module)
}

// extendAll adds to __all__. One that is not wholly literal counts as absent,
// which leaves every name without an underscore public.
func (e *extractor) extendAll(value syntax.Expr) {
	if e.module.All == nil {
		return
	}
	items, isSequence := elements(value)
	switch x := value.(type) {
	case *syntax.Str:
		e.module.All = append(e.module.All, e.intern(x.Value()))
	case *syntax.BinOp:
		e.extendAll(x.Left)
		e.extendAll(x.Right)
	default:
		if !isSequence {
			e.module.All = nil
		}
		for _, item := range items {
			e.extendAll(item)
		}
	}
}
