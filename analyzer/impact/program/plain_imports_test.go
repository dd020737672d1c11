package program

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func describeImports(imports []bind.Import) []string {
	var described []string
	for _, imported := range imports {
		described = append(described, fmt.Sprint(imported.Pos.Line, " ", imported.Origin(), " ", imported.Module))
	}
	return described
}

var (
	usualStatements = []string{
		"import a.b as c, d", "from . import e", "from f import (\n  g,  # why\n  h,\n)", "from i import *  # noqa (F403",
		"def f():\n    import j\n    return j", "# import k", "important = _import = 1", `"""A docstring."""`, "x = 'é'", "",
	}
	oddStatements = []string{
		"try: import a\nfinally: pass", "x = 1; import b", "import c; import d", "from e \\\n  import f", "import g, \\\n  h",
		"'''\nimport i\n'''", "x = \"\"\"\nfrom j import k\n\"\"\"", "x = 'a\\\nimport l'", "import é", "from m import(n)",
		"from o import (  # (p)\n  q,\n)", "from r import (\n  s,  # (t)\n  u,\n)", "x = 1  # import v", "import\tw", "from.import x",
	}
)

func TestPlainImportsAgreeWithTheParser(t *testing.T) {
	propertytest.Check(t, func(r *rapid.T) {
		statements := rapid.SliceOfN(rapid.SampledFrom(usualStatements), 0, 8).Draw(r, "usual")
		odd := rapid.SliceOfN(rapid.SampledFrom(oddStatements), 0, 1).Draw(r, "odd")
		statements = slices.Insert(statements, rapid.IntRange(0, len(statements)).Draw(r, "place"), odd...)
		source := strings.ReplaceAll(strings.Join(statements, "\n"), "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(r, "line end"))
		parsed, err := syntax.Parse("", []byte(source))
		if err != nil {
			r.Fatal(err)
		}
		imports, ok := plainImports([]byte(source), new(syntax.Parser))
		if got, want := describeImports(imports), describeImports(bind.Imports(parsed)); ok && !slices.Equal(got, want) {
			r.Fatalf("got %q, want %q", got, want)
		}
		if !ok && len(odd) == 0 {
			r.Fatal("usual imports need the whole file parsed")
		}
	})
}
