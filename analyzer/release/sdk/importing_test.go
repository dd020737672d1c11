package sdk_test

import (
	"fmt"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

func TestAnImportFailsWithAllThatItRuns(t *testing.T) {
	api := sdk.Open(build(t, `
-- demo/__init__.py --
from . import _utilities
from .sound import *
broken = _utilities.lazy_import('demo.broken')
-- demo/_utilities.py --
def lazy_import(name): ...
-- demo/sound.py --
from . import cycle
try:
    from . import absent
except ImportError:
    pass
def later():
    from .broken import bad
-- demo/cycle.py --
from . import sound
-- demo/broken/__init__.py --
from .bad import *
-- demo/broken/bad.py --
def (
-- demo/broken/inside.py --
-- demo/holds_lazy.py --
from . import broken
import demo.broken as again
-- demo/reads_lazy.py --
from .broken import inside
-- demo/lost_name.py --
from .sound import later, gone
-- demo/lost_module.py --
import demo.gone
-- demo/lost_helper.py --
from . import _utilities
@_utilities.deprecated("x")
def f(): ...
-- demo/lost_export.py --
from .overstated import *
-- demo/overstated.py --
__all__ = ["gone"]
-- demo/indirect.py --
from . import lost_name
`))
	const badSyntax = "demo/broken/bad.py:1 "
	for module, want := range map[string]string{
		"demo": "", "demo.cycle": "", "demo.holds_lazy": "", "demo.overstated": "", "other": "",
		"demo.broken": badSyntax, "demo.broken.inside": badSyntax, "demo.reads_lazy": badSyntax,
		"demo.lost_name":   "demo/lost_name.py:1 demo.sound.gone",
		"demo.indirect":    "demo/lost_name.py:1 demo.sound.gone",
		"demo.lost_module": "demo/lost_module.py:1 demo.gone",
		"demo.lost_helper": "demo/lost_helper.py:2 demo._utilities.deprecated",
		"demo.lost_export": "demo/overstated.py:0 demo.overstated.gone",
	} {
		got := ""
		if failure := api.ImportFailure(module); failure != nil {
			got = fmt.Sprintf("%s:%d %s", failure.Path, failure.Line, failure.Missing)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", module, got, want)
		}
	}
}

func TestWhatTheTextDoesNotShowIsNotDenied(t *testing.T) {
	api := sdk.Open(build(t, `
-- demo/__init__.py --
if TYPE_CHECKING:
    from .shapes import Plain
-- demo/served.py --
if TYPE_CHECKING:
    from .shapes import Plain
def __getattr__(name): ...
-- demo/message_pb2.py --
_builder.BuildTopDescriptorsAndMessages(DESCRIPTOR, 'demo.message_pb2', globals())
-- demo/shapes.py --
class Plain:
    def __init__(self):
        self.merge = self._merge
        self.__lock = 1
    @staticmethod
    def merge(a, b): ...
    @contextproperty(default=1)
    def size(self): ...
    @retry
    def send(self): ...
    def close(self): ...
    def join(first: "Plain", second: "Plain"): ...
class Bag(Plain):
    def fill(self, values):
        self.__dict__.update(values)
class Mixed(Foreign, Plain): ...
`))
	for _, row := range []struct{ module, name, want string }{
		{"demo", "Plain", "missing"},
		{"demo", "__file__", "unsure"},
		{"demo.served", "Plain", "class demo.shapes.Plain"},
		{"demo.message_pb2", "Message", "unsure"},
	} {
		if got := describe(api.Lookup(row.module, row.name)); got != row.want {
			t.Errorf("%s.%s is %s, want %s", row.module, row.name, got, row.want)
		}
	}
	class := func(name string) *sdk.Class {
		symbol, _ := api.Lookup("demo.shapes", name)
		return symbol.Class
	}
	plain := class("Plain")
	if !api.Method(plain, "merge").Opaque || !api.Method(plain, "send").Opaque || api.Method(plain, "close").Opaque {
		t.Error("merge and send should be opaque, and close not")
	}
	if join := api.Method(plain, "join"); !join.Opaque || len(join.Params) != 2 || !api.Method(plain, "close").TakesInstance {
		t.Errorf("join, which is called on the class too, is %+v", join)
	}
	for _, attribute := range []string{"size", "_Plain__lock"} {
		if symbol, _ := resolve(api, "demo.shapes.Plain."+attribute); symbol.Variable == nil {
			t.Errorf("%s is no attribute", attribute)
		}
	}
	if api.MayHaveUnseenMembers(plain) || !api.MayHaveUnseenMembers(class("Bag")) || !api.MayHaveUnseenMembers(class("Mixed")) {
		t.Error("Bag and Mixed alone may have unseen members")
	}
	if api.Constructor(class("Mixed")) != nil {
		t.Error("Mixed is given Plain's constructor, although a foreign base comes first")
	}
}
