package sdk

import "github.com/wheelwatch/wheelwatch/analyzer/python"

func (e *extractor) addImport(ref Ref, line int32, when reach) {
	if when == certain {
		e.module.Imports = append(e.module.Imports, Import{Ref: ref, Line: int(line)})
	}
}

func (e *extractor) importModules(s *python.Import, when reach) {
	for _, alias := range s.Names {
		ref := Ref{Module: e.intern(alias.Name)}
		e.addImport(ref, alias.Start.Line, when)
		if alias.AsName == "" {
			ref.Module = e.intern(alias.Binds())
		}
		e.bind(alias.Binds(), binding{imported: ref, line: alias.Start.Line}, when)
	}
}

func (e *extractor) importNames(s *python.ImportFrom, when reach) {
	source := e.intern(e.absolute(s))
	if source == "" {
		return
	}
	for _, alias := range s.Names {
		if alias.Name == "*" {
			e.addImport(Ref{Module: source}, alias.Start.Line, when)
			e.module.Stars = append(e.module.Stars, source)
			continue
		}
		ref := Ref{source, e.intern(alias.Name)}
		e.addImport(ref, alias.Start.Line, when)
		e.bind(alias.Binds(), binding{imported: ref, line: alias.Start.Line}, when)
	}
}

// absolute names an import's source, or returns "" if it climbs past the root.
func (e *extractor) absolute(s *python.ImportFrom) string {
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
func (e *extractor) extendAll(value python.Expr) {
	if e.module.all == nil {
		return
	}
	items, isSequence := elements(value)
	switch x := value.(type) {
	case *python.Str:
		e.module.all[e.intern(x.Value())] = true
	case *python.BinOp:
		e.extendAll(x.Left)
		e.extendAll(x.Right)
	default:
		if !isSequence {
			e.module.all = nil
		}
		for _, item := range items {
			e.extendAll(item)
		}
	}
}
