package judge

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Import is a place where the program makes Python run one of the SDK's modules,
// and is not ready for that to fail.
type Import struct {
	// Module is absolute, such as "pulumi_aws.s3".
	Module string
	File   *program.File
	Span   syntax.Span
	Syntax report.Syntax
}

// imports lists each import once, and for a lazy module the first read in each file.
type imports struct {
	list []Import
	seen map[Import]bool
}

// judgeRun judges that Python runs a module of the new release. It does so at an
// import statement, or, for a module that its package imports lazily, at the
// first read of an attribute: aws.s3 runs nothing, and aws.s3.Bucket runs s3.
func (s *symbol) judgeRun(at value.Location) {
	j := s.j
	if s.new.Module == nil || j.in.IsReread {
		return
	}
	name, isLazy := s.new.Module.Name, s.parent != nil
	key := Import{Module: name, File: at.File}
	if !isLazy {
		key.Span = at.Span
	}
	if isGuarded := j.heap.Doubted || j.in.Caught&interpreter.ImportError != 0; !isGuarded && !j.imports.seen[key] {
		j.imports.seen[key] = true
		j.imports.list = append(j.imports.list, Import{name, at.File, at.Span, syntaxNames[at.Syntax]})
	}

	failure := j.importFailure(name)
	if failure == nil {
		return
	}
	if isLazy && s.parent.new.Module != nil && j.importFailure(s.parent.new.Module.Name) != nil {
		return // the program has not got this far
	}
	result, cause := raisesImportError, j.causes.Unresolved(failure.Missing)
	if failure.Syntax != nil {
		result, cause = raisesSyntaxError, j.causes.Unparsable(failure.Path)
	}
	why := rejection{cmp.Or(j.new.spell(s.new.Ref), name), report.CannotImport, verdictOfOld(s.inOld, s.inOld && j.old.ImportFailure(name) == nil)}
	j.reject(why, cause, at, "import "+name, result)
}

// importFailure returns why importing a module of the new release raises, or nil.
func (j *judge) importFailure(module string) *sdk.ImportFailure {
	// To answer, every file that the module imports has to be read. The comparison
	// of two releases has been through those that could have broken.
	if j.old.API != j.new.API && !j.causes.HasBrokenModules() {
		return nil
	}
	return j.new.ImportFailure(module)
}
