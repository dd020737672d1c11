package analyzer_test

import (
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// publishCores adds cores of which 3.2 and 3.3 have Fresh and _supports, and 3.1 and 3.4 do not.
func (w *world) publishCores() {
	const plain, richer = "class CustomResource: ...\n", "class Fresh: ...\ndef _supports(): ...\n"
	for version, source := range map[string]string{"3.1": plain, "3.2": plain + richer, "3.3": plain + richer + "more = 1\n", "3.4": plain} {
		release := releasetest.Release{Name: "pulumi", Version: version, Files: map[string]string{"pulumi/__init__.py": source}}
		w.publish(release.WriteWheel, releasetest.Listed{})
	}
}

// publishNeedy adds releases of pulumi-demo that need Fresh: 2.0 and 2.0.1 on import, 2.1 in
// its lazy package net, and 2.2 nowhere, although it needs _supports to register.
func (w *world) publishNeedy() {
	const needsFresh = "import pulumi\ndef get_zone(opts: pulumi.Fresh = None): ...\n"
	for version, parts := range map[string]struct{ root, net, getter string }{
		"1.9": {}, "2.0": {root: needsFresh}, "2.0.1": {root: needsFresh}, "2.1": {net: needsFresh},
		"2.2": {getter: "async def get_package():\n    return pulumi._supports()\n"},
	} {
		w.publish(releasetest.Release{Name: "pulumi-demo", Version: version, Files: map[string]string{
			"pulumi_demo/__init__.py":     "from . import _utilities\nfrom .provider import *\nnet = _utilities.lazy_import('pulumi_demo.net')\n" + parts.root,
			"pulumi_demo/net/__init__.py": "def get_network(): ...\n" + parts.net,
			"pulumi_demo/_utilities.py":   "import pulumi\ndef lazy_import(name): ...\ndef get_package(): ...\n" + parts.getter,
			"pulumi_demo/provider.py": `import pulumi
from . import _utilities
class Queue(pulumi.CustomResource):
    def _internal_init(__self__, resource_name, opts=None, __props__=None):
        super().__init__('demo:index:Queue', resource_name, __props__, opts, package_ref=_utilities.get_package())
`,
		}}.WriteWheel, releasetest.Listed{})
	}
}

func TestAProviderIsCheckedBesideItsCore(t *testing.T) {
	const usesRoot = "import pulumi_demo\n\npulumi_demo.Queue('a')\n"
	const usesNet = usesRoot + "pulumi_demo.net.get_network()\n"
	pins := func(core, demo string) tree.Map { return requires("pulumi"+core, "pulumi-demo=="+demo) }
	for name, test := range map[string]struct {
		base, head tree.Map
		code, want string
	}{
		"the core is too old":          {pins("==3.1", "1.9"), pins("==3.1", "2.0"), usesRoot, "pulumi-demo 1.9>2.0 app.py:1"},
		"only the import is hit":       {pins("==3.1", "1.9"), pins("==3.1", "2.0"), usesNet, "pulumi-demo 1.9>2.0 app.py:1"},
		"a package inside is imported": {pins("==3.1", "1.9"), pins("==3.1", "2.0"), "from pulumi_demo.net import get_network\n", "pulumi-demo 1.9>2.0 app.py:1"},
		"the core is new enough":       {pins("==3.2", "1.9"), pins("==3.2", "2.0"), usesRoot, "pulumi-demo 1.9>2.0"},
		"the core is a range":          {pins(">=3", "1.9"), pins(">=3", "2.0"), usesRoot, "pulumi-demo 1.9>2.0"},
		"the provider is added":        {requires("pulumi==3.1"), pins("==3.1", "2.0"), usesRoot, "pulumi-demo >2.0 app.py:1"},
		"a lazy package, used":         {pins("==3.1", "1.9"), pins("==3.1", "2.1"), usesNet, "pulumi-demo 1.9>2.1 app.py:4"},
		"a lazy package, unused":       {pins("==3.1", "1.9"), pins("==3.1", "2.1"), usesRoot, "pulumi-demo 1.9>2.1"},
		"the import is guarded":        {pins("==3.1", "1.9"), pins("==3.1", "2.0"), "try:\n    import pulumi_demo\nexcept Exception:\n    pass\n", "pulumi-demo 1.9>2.0"},
		"both move, and fit":           {pins("==3.1", "1.9"), pins("==3.2", "2.0"), usesRoot, "pulumi 3.1>3.2; pulumi-demo 1.9>2.0"},
		"both move, and do not":        {pins("==3.2", "1.9"), pins("==3.4", "2.0"), usesRoot, "pulumi 3.2>3.4; pulumi-demo 1.9>2.0 app.py:1"},
		"the core drops a name":        {pins("==3.2", "2.0"), pins("==3.4", "2.0"), usesRoot, "pulumi 3.2>3.4 app.py:1"},
		"and one that registers":       {pins("==3.2", "2.2"), pins("==3.4", "2.2"), usesRoot, "pulumi 3.2>3.4 app.py:3"},
		"the old core lacked it too":   {pins("==3.1", "2.0"), pins("==3.4", "2.0"), usesRoot, "pulumi 3.1>3.4"},

		// The index has neither pulumi 3.9 nor pulumi-demo 9.0, so asking for one shows as a problem.
		"the core is not needed":        {pins("==3.9", "1.0.0"), pins("==3.9", "1.9"), "import pulumi_demo\n", "pulumi-demo 1.0.0>1.9"},
		"the old release needed it too": {pins("==3.9", "2.0"), pins("==3.9", "2.0.1"), usesRoot, "pulumi-demo 2.0>2.0.1"},
		"the core is needed":            {pins("==3.9", "1.9"), pins("==3.9", "2.0"), usesRoot, "pulumi-demo 1.9>2.0 (problem)"},
		"the core loses nothing":        {pins("==3.2", "9.0"), pins("==3.3", "9.0"), usesRoot, "pulumi 3.2>3.3"},
		"the provider is not imported":  {pins("==3.2", "9.0"), pins("==3.4", "9.0"), "import pulumi\n", "pulumi 3.2>3.4"},
		"the provider is needed":        {pins("==3.2", "9.0"), pins("==3.4", "9.0"), usesRoot, "pulumi 3.2>3.4 (problem)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.publishCores()
			w.publishNeedy()
			code := tree.Map{"app.py": test.code}
			if got := w.check(with(test.base, code), with(test.head, code)); moves(got) != test.want {
				t.Errorf("got  %q\nwant %q\n%+v", moves(got), test.want, got)
			}
		})
	}
}

func TestARangeOfTheCoreIsReportedOnlyForAConflict(t *testing.T) {
	for name, test := range map[string]struct{ base, head, want string }{
		"it shuts the provider out": {"pulumi>=3", "pulumi<3.2", "pins-conflict"},
		"a pin gives way to that":   {"pulumi==3.3", "pulumi<3.2", "pins-conflict"},
		"it is only narrower":       {"pulumi>=3", "pulumi>=3,<3.4", ""},
		"its floor is raised":       {"pulumi>=3", "pulumi>=3.3", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.publishCores()
			w.publish(releasetest.Release{Name: "pulumi-line", Version: "1.0", Requires: []string{"pulumi>=3.2"}}.WriteWheel, releasetest.Listed{})
			upgrades := w.check(requires(test.base, "pulumi-line==1.0"), requires(test.head, "pulumi-line==1.0")).Upgrades
			got := ""
			for _, upgrade := range upgrades {
				got = "no hit"
				for _, finding := range upgrade.Hits() {
					got = string(finding.Rule)
				}
			}
			if got != test.want {
				t.Errorf("got %+v", upgrades)
			}
		})
	}
}
