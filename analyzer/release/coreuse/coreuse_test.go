package coreuse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release/coreuse"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func build(t *testing.T, archive string) *sdk.API {
	t.Helper()
	files := map[string]string{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = string(file.Data)
	}
	path, err := releasetest.Release{Name: "demo", Version: "1.0.0", Files: files}.WriteWheel(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return sdk.Open(wheeltest.Open(t, path))
}

const smallCore = `
-- pulumi/__init__.py --
from . import runtime
class Options:
    def __init__(self, version=None): ...
    @staticmethod
    def merge(a, b): ...
class Open(Foreign): ...
def getter(fn=None, *, name=None): ...
def token(value): ...
@rewrite
def rewritten(): ...
-- pulumi/runtime.py --
`

func describe(changes []*report.Change) string {
	var lines []string
	for _, change := range changes {
		line := fmt.Sprint(change.Kind, " ", change.Symbol, " ", change.Names)
		for _, place := range change.Places {
			line += " " + place.Owner.Module
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestOnlyWhatIsCertainToRunIsNeeded(t *testing.T) {
	core := build(t, smallCore)
	const lacksNew = "core-lacks pulumi.New [] demo"
	for want, sources := range map[string][]string{
		lacksNew: {
			"x = pulumi.New.more",
			"from pulumi import New",
			"import pulumi as p\nalias = p\nalias.New",
			"class A(pulumi.New): ...",
			"class A:\n @pulumi.New\n def f(self): ...",
			"class A:\n x: Optional[pulumi.New]",
			"def f(a: pulumi.New): ...",
			"def f(a=pulumi.New): ...",
			"if not MYPY:\n class A(TypedDict):\n  x: pulumi.New",
			"def f():\n g()\ndef g():\n if x: raise E\n return pulumi.New\nf()",
			"try:\n pulumi.New\nexcept KeyError:\n pass",
		},
		"core-lacks pulumi.gone [] demo":              {"import pulumi.gone.more", "from pulumi.gone import x"},
		"core-lacks pulumi.Options.gone [] demo":      {"pulumi.Options.gone"},
		"core-lacks pulumi.Options.ref [] demo":       {"pulumi.Options(ref=1)"},
		"core-refuses-call pulumi.getter [] demo":     {"pulumi.getter(1, 2)"},
		"core-refuses-call pulumi.token [value] demo": {"pulumi.token()"},
		"": {
			"pulumi.Options(version=1), pulumi.Options.merge(1, 2), pulumi.token(*x), pulumi.runtime.__file__",
			"pulumi.Open.anything, pulumi.Open(any=1), pulumi.rewritten(any=1)",
			"def f():\n pulumi.New",
			"def f(a: 'pulumi.New'): ...",
			"if TYPE_CHECKING:\n pulumi.New",
			"if hasattr(pulumi, 'New'):\n pulumi.New",
			"x = y and pulumi.New, pulumi.New if y else 1, lambda: pulumi.New, [pulumi.New for _ in y]",
			"try:\n from pulumi import New\nexcept ImportError:\n New = None\nNew.x",
			"if not hasattr(pulumi, 'New'):\n pulumi.New = 1\npulumi.New",
			"class A:\n def pulumi(self): ...\n @pulumi.setter\n def pulumi(self, x): ...",
			"def f(pulumi):\n pulumi.New\nf(1)",
			"def f():\n if x: return\n pulumi.New\nf()",
			"def f():\n x: pulumi.New = 1\nf()",
			"def f():\n yield pulumi.New\nasync def g():\n pulumi.New\nf(), g()",
		},
	} {
		for _, source := range sources {
			provider := build(t, "-- demo/__init__.py --\nimport pulumi\n"+source)
			if got := describe(coreuse.Find(provider, nil).Unmet(core)); got != want || provider.Module("demo").Err != nil {
				t.Errorf("got %q and %v, want %q, for\n%s", got, provider.Module("demo").Err, want, source)
			}
		}
	}
	putOff := build(t, "-- demo.py --\nfrom __future__ import annotations\nimport pulumi\ndef f(a: pulumi.New): ...")
	if got := describe(coreuse.Find(putOff, nil).Unmet(core)); got != "" {
		t.Errorf("an annotation that is put off gives %q", got)
	}
}

func TestALazyPackageFailsByItself(t *testing.T) {
	const files = `
-- demo/__init__.py --
from . import _utilities
net = _utilities.lazy_import('demo.net')
disk = _utilities.lazy_import('demo.disk')
-- demo/_utilities.py --
def lazy_import(name): ...
-- demo/disk/__init__.py --
from .. import net
-- demo/net/__init__.py --
from .vpc import *
-- demo/net/vpc.py --
import pulumi
`
	core, modules := build(t, smallCore), []string{"demo.disk", "demo.net", "demo.net.vpc"}
	oldNeeds, newProvider := coreuse.Find(build(t, files), modules), build(t, files+"pulumi.New\n")
	newNeeds := coreuse.Find(newProvider, modules)
	if got, want := describe(newNeeds.Without(oldNeeds).Unmet(core)), "core-lacks pulumi.New [] demo.net"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !oldNeeds.Without(newNeeds).AreBasic() || !coreuse.Find(newProvider, []string{"demo.disk"}).AreBasic() {
		t.Error("the core would be fetched for nothing")
	}
	richerCore := build(t, strings.Replace(smallCore, "class Open", "New = 1\nclass Open", 1))
	if len(newNeeds.NewlyUnmet(core, core)) != 0 || len(newNeeds.NewlyUnmet(richerCore, core)) != 1 {
		t.Error("only a name that the old core had is newly unmet")
	}
}

func TestAParameterizedSDKNeedsWhatGetPackageCalls(t *testing.T) {
	const files = `
-- demo/__init__.py --
-- demo/_utilities.py --
import pulumi
async def get_package():
    global _package_ref
    if _package_ref is ...:
        if pulumi.runtime._supports():
            pulumi.runtime.maybe()
-- demo/provider.py --
`
	core := build(t, smallCore)
	changes := coreuse.Find(build(t, files+"def init(): f(package_ref=_utilities.get_package())"), nil).Unmet(core)
	if describe(changes) != "core-lacks pulumi.runtime._supports [] demo" || changes[0].Places[0].Access != report.Declared {
		t.Errorf("got %q", describe(changes))
	}
	if !coreuse.Find(build(t, files), nil).AreBasic() {
		t.Error("a get_package that nothing calls has needs")
	}
}

func TestOnlyACoreThatLosesSomethingCanFailNewly(t *testing.T) {
	oldCore := build(t, smallCore)
	for edit, want := range map[[2]string]bool{
		{"def token(value)", "def token(value, more=None)"}: false,
		{"class Open", "New = 1\nclass Open"}:               false,
		{"def token(value)", "def token(value, more)"}:      true,
		{"def token(value)", "def other(value)"}:            true,
		{"self, version=None", "self"}:                      true,
		{"def merge", "def join"}:                           true,
		{"runtime.py", "other.py"}:                          true,
	} {
		if got := coreuse.MayFailNewly(oldCore, build(t, strings.Replace(smallCore, edit[0], edit[1], 1))); got != want {
			t.Errorf("%q: got %t", edit, got)
		}
	}
}
