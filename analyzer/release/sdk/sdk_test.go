package sdk_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// build makes a release of the files in a txtar archive.
func build(tb testing.TB, archive string) *wheel.Release {
	tb.Helper()
	files := map[string]string{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = string(file.Data)
	}
	path, err := releasetest.Release{Name: "demo", Version: "1.0.0", Files: files}.WriteWheel(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	return wheeltest.Open(tb, path)
}

func resolve(api *sdk.API, dotted string) (sdk.Symbol, bool) {
	root, name, _ := strings.Cut(dotted, ".")
	return api.Resolve(sdk.Ref{Module: root, Name: name})
}

func describe(symbol sdk.Symbol, found bool) string {
	switch {
	case !found:
		return "missing"
	case symbol.Unsure:
		return "unsure"
	case symbol.Module != nil:
		return "module " + symbol.Ref.String()
	case symbol.Class != nil:
		return "class " + symbol.Ref.String()
	case symbol.Function != nil:
		return "def " + symbol.Ref.String()
	case symbol.Variable != nil:
		return "variable " + symbol.Ref.String()
	default:
		return "foreign " + symbol.Ref.String()
	}
}

func TestNamesResolveAsAtRunTime(t *testing.T) {
	api := sdk.Open(build(t, `
-- demo/__init__.py --
from .first import *
from .get_zone import *
from .second import *
from . import outputs
from json import loads as parse
if typing.TYPE_CHECKING:
    import demo.net as __net
    net = __net
else:
    net = _utilities.lazy_import('demo.net')
try:
    from .fast import Engine
except ImportError:
    Engine = None
OldName = net.Vpc
temporary = 1
del temporary
if __name__ == "__main__":
    script = 1
-- demo/first.py --
__all__ = ["Shared", "Listed"]
__all__ += ["Added"]
class Shared: ...
class Listed: ...
class Added: ...
class Unlisted: ...
-- demo/second.py --
from . import *
class Shared: ...
def _private(): ...
-- demo/get_zone.py --
def get_zone(): ...
-- demo/fast.py --
class Engine: ...
-- demo/outputs.py --
-- demo/net/__init__.py --
from ._vpc import Vpc
-- demo/net/_vpc.py --
class Base:
    def tag(self): ...
class Vpc(Base, Vpc.Inner): ...
-- demo/bare/thing.py --
-- demo/broken.py --
def (
-- demo/dynamic.py --
def __getattr__(name): ...
-- demo/native.cpython-313-x86_64-linux-gnu.so --
-- demo/a.py --
from .b import loop
-- demo/b.py --
from .a import loop
`))
	for dotted, want := range map[string]string{
		"demo.Listed":         "class demo.first.Listed",
		"demo.Added":          "class demo.first.Added",
		"demo.Shared":         "class demo.second.Shared",
		"demo.Unlisted":       "missing",
		"demo.first.Unlisted": "class demo.first.Unlisted",
		"demo._private":       "missing",
		"demo.get_zone":       "def demo.get_zone.get_zone",
		"demo.outputs":        "module demo.outputs",
		"demo.parse":          "foreign json.loads",
		"demo.net.Vpc.tag":    "def demo.net._vpc.Base.tag",
		"demo.OldName":        "class demo.net._vpc.Vpc",
		"demo.Engine":         "class demo.fast.Engine",
		"demo.temporary":      "missing",
		"demo.script":         "missing",
		"demo.bare.thing":     "module demo.bare.thing",
		"demo.broken.x":       "unsure",
		"demo.dynamic.x":      "unsure",
		"demo.native.x":       "unsure",
		"demo.a.loop":         "missing",
	} {
		if got := describe(resolve(api, dotted)); got != want {
			t.Errorf("%s is %s, want %s", dotted, got, want)
		}
	}
	if err := api.Err(); err != nil {
		t.Error(err)
	}
}

// A package with many star imports is indexed, and must answer as one with few.
func TestTheLastOfManyStarImportsWins(t *testing.T) {
	var init, files strings.Builder
	for i := range 40 {
		fmt.Fprintf(&init, "from .m%d import *\n", i)
		fmt.Fprintf(&files, "-- demo/m%d.py --\nclass Own%d: ...\nclass Band%d: ...\n", i, i, i/10)
		if i == 15 || i == 39 {
			files.WriteString("from .extra import *\n")
		}
	}
	api := sdk.Open(build(t, "-- demo/__init__.py --\n"+init.String()+files.String()+"-- demo/extra.py --\nclass Own3: ...\n"))
	var group sync.WaitGroup
	for name, want := range map[string]string{
		"Own7": "class demo.m7.Own7", "Band1": "class demo.m19.Band1", "Own15": "class demo.m15.Own15",
		"Own3": "class demo.extra.Own3", "Absent": "missing",
	} {
		group.Go(func() {
			if got := describe(api.Lookup("demo", name)); got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		})
	}
	group.Wait()
}

func TestAnEndlessChainOfImportsIsAnError(t *testing.T) {
	var files strings.Builder
	for i := range 200 {
		fmt.Fprintf(&files, "-- demo/m%d.py --\nfrom .m%d import name\n", i, i+1)
	}
	api := sdk.Open(build(t, files.String()))
	if got := describe(api.Lookup("demo.m0", "name")); got != "unsure" || !errors.Is(api.Err(), sdk.ErrTooComplex) {
		t.Errorf("got %s and error %v", got, api.Err())
	}
}

func TestAFailedReadIsAnError(t *testing.T) {
	release := build(t, "-- demo.py --\nx = 1\n")
	api := sdk.Open(release)
	release.Close()
	if got := describe(api.Lookup("demo", "x")); got != "unsure" || api.Err() == nil {
		t.Errorf("got %s and error %v", got, api.Err())
	}
}

func TestAnnotationsHaveOneForm(t *testing.T) {
	for want, spellings := range map[string][]string{
		"str":         {"str", "_builtins.str", "'builtins.str'", "pulumi.Input[str]", "Literal['a', 'b']", "Union[str, Literal['a']]"},
		"str?":        {"Optional[pulumi.Input[str]]", "pulumi.Input[Optional[Optional[str]]]", "str | None", "'Optional[str]'"},
		"Output:int?": {"pulumi.Output[Optional[int]]", "Optional[Output[int]]"},
		"list[RuleArgs]": {
			"Sequence[pulumi.Input[pulumi.InputType['RuleArgs']]]", "list[Union['RuleArgs', 'RuleArgsDict']]",
			"typing.List['_root_inputs.RuleArgsDict']",
		},
		"Rule":             {"Union['Rule', 'RuleDict']", "'_net.v1.outputs.Rule'"},
		"dict[str, Any]":   {"Mapping[str, Any]", "dict", "Dict[str, Union[Any, int]]"},
		"int | str | Tier": {"Union[int, Union[str, 'Tier'], int]", "int | str | Tier"},
		"Any":              {"Any", "'not python ('", "3", "Union[()]", strings.Repeat("int | ", 2000) + "str"},
	} {
		for _, spelling := range spellings {
			symbol, _ := sdk.Open(build(t, "-- demo.py --\nx: "+spelling+" = 1\n")).Lookup("demo", "x")
			if symbol.Variable == nil {
				t.Errorf("%.40s was not read", spelling)
			} else if got := flagged(symbol.Variable.Type); got != want {
				t.Errorf("%.40s is %s, want %s", spelling, got, want)
			}
		}
	}
}

func flagged(t *sdk.Type) string {
	text := t.String()
	if t.Output {
		text = "Output:" + text
	}
	if t.Optional {
		text += "?"
	}
	return text
}

func TestProvideKeepsNothingOfTheSource(t *testing.T) {
	const source = `
from other import Base
__all__ = ["Queue", "send"]
class Queue(Base):
    size: "Size" = 1
    def drain(self, into: Sink = "bin") -> "list[Item]": ...
def send(body, retries=RETRIES):
    warnings.warn("Use post.", DeprecationWarning)
`
	release := build(t, "-- demo.py --"+source)
	provided := sdk.Open(release)
	buffer := []byte(source[1:])
	tree, err := syntax.Parse("demo.py", buffer)
	provided.Provide("demo.py", tree, err)
	clear(buffer)

	read := sdk.Open(release)
	for _, name := range []string{"Queue", "send", "Base"} {
		want, _ := read.Lookup("demo", name)
		got, _ := provided.Lookup("demo", name)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(sdk.Class{})); diff != "" || got.Ref.Name != name {
			t.Errorf("%s is %v (-read +provided):\n%s", name, got.Ref, diff)
		}
	}
}
