package impact_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func pathsOf(problems []report.Problem) string {
	var paths []string
	for _, problem := range problems {
		paths = append(paths, problem.Path)
	}
	return strings.Join(paths, " ")
}

func TestWhatWasNotRead(t *testing.T) {
	const (
		main     = "web/__main__.py"
		unparsed = importDemo + "def (\n"
	)
	breaking := sampleUpgrade(t)
	harmless := impact.Upgrade{Old: breaking.Old, New: breaking.Old}
	for name, c := range map[string]struct {
		files committed
		// inUse is the file that may hide a hit, if there is one.
		inUse string
	}{
		"the program":                  {committed{main: unparsed, "web/a.py": importDemo}, main},
		"a module that is imported":    {committed{main: "import a", "web/a.py": unparsed}, "web/a.py"},
		"a helper of a user":           {committed{main: importDemo + "import a", "web/a.py": "def ("}, "web/a.py"},
		"the only user":                {committed{"web/deploy.py": unparsed}, "web/deploy.py"},
		"an Automation API script":     {committed{main: importDemo, "web/up.py": unparsed + "auto.create_or_select_stack()"}, "web/up.py"},
		"an encoding that we lack":     {committed{main: importDemo, "web/a.py": "# coding: idna\n" + importDemo}, "web/a.py"},
		"past the parser's limits":     {committed{main: importDemo, "web/a.py": importDemo + "x = 1" + strings.Repeat("+1", 7000)}, "web/a.py"},
		"a submodule":                  {committed{main: "from shared.net import x", "shared": submodule}, "shared"},
		"a submodule in a package":     {committed{main: "from vendor import lib", "vendor/lib": submodule}, "vendor/lib"},
		"a submodule on the path":      {committed{main: "import sys\nsys.path.append('../vendor/lib/src')\nimport net", "vendor/lib": submodule}, "vendor/lib"},
		"a submodule named alike":      {committed{main: "import net_tools", "vendor/net-tools": submodule}, "vendor/net-tools"},
		"a submodule on a hidden path": {committed{main: "import os, sys\nsys.path.append(os.environ['LIB'])", "vendor/lib": submodule}, "vendor/lib"},
		"a program in a submodule":     {committed{"web/Pulumi.yaml": "main: ../lib/app", "lib": submodule}, "lib"},
		"a link into a submodule":      {committed{main: "import common.a", "web/common": "-> ../lib/common", "lib": submodule}, "web/common"},
		"a link out of the tree":       {committed{main: "import common.a", "web/common": "-> ../../common"}, "web/common"},
		"a link to nothing":            {committed{main: "import a", "web/a.py": "-> ../built.py"}, "web/a.py"},
		"a stray script":               {committed{main: importDemo, "web/old.py": importDemo + "print 'hello'"}, ""},
		"strays that import strays":    {committed{main: importDemo, "web/a.py": unparsed + "import b", "web/b.py": unparsed}, ""},
		"a stray named like a guess":   {committed{main: importDemo + "import yaml", "web/scripts/yaml.py": "print 'hello'"}, ""},
		"nothing of the provider":      {committed{main: importDemo, "web/tool.py": "import a", "web/a.py": "def ("}, ""},
		"a template's folder":          {committed{main: importDemo, "web/{{name}}/__main__.py": "import a", "web/{{name}}/a.py": unparsed}, ""},
		"a template's text":            {committed{main: importDemo, "web/new/__main__.py": importDemo + "{% if dns %}\n"}, ""},
		"a template of pulumi new":     {committed{main: importDemo, "web/new/Pulumi.yaml": "template: {}", "web/new/__main__.py": unparsed}, ""},
		"a submodule for docs":         {committed{main: importDemo, "web/theme": submodule, "pulumi_demo": submodule}, ""},
		"links that nothing imports":   {committed{main: importDemo, "web/a.py": "-> /usr/a.py", "web/out": "-> ../../x", "web/b.py": "-> b.py"}, ""},
		"another environment's file":   {committed{main: importDemo, "api/__main__.py": unparsed}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			wantEqual(t, pathsOf(judgeWeb(t, c.files, breaking).Problems), c.inUse)

			result := judgeWeb(t, c.files, harmless)
			wantEqual(t, []string{pathsOf(result.Problems), pathsOf(result.Notices)}, []string{"", c.inUse})

			// Then only an edit could break it.
			edited := []string{c.inUse, main, "vendor/lib/"}
			wantEqual(t, pathsOf(judgeWeb(t, c.files, harmless, edited...).Problems), c.inUse)
		})
	}
}

func TestASubmoduleThatOnlyPYTHONPATHCouldLeadToIsANotice(t *testing.T) {
	for code, want := range map[string]string{"import net": "vendor/lib", "import os, pulumi, helper": ""} {
		result := judgeWeb(t, committed{"web/__main__.py": importDemo + code, "web/helper.py": "", "vendor/lib": submodule}, sampleUpgrade(t))
		wantEqual(t, []string{pathsOf(result.Problems), pathsOf(result.Notices)}, []string{"", want})
	}
}

func TestAnInstalledSubmoduleIsUnreadCode(t *testing.T) {
	upgrade := sampleUpgrade(t)
	upgrade.Installs = []string{"vendor/lib/python"}
	wantEqual(t, pathsOf(judgeWeb(t, committed{"web/__main__.py": "import net", "vendor/lib": submodule}, upgrade).Problems), "vendor/lib")
}

func TestAHitThatMayNotBeImportedIsNeitherBlamedNorPassed(t *testing.T) {
	upgrade := sampleUpgrade(t)
	for name, files := range map[string]committed{
		"two folders tie":   {"web/__main__.py": "import net", "a/net.py": importDemo, "b/net.py": "?"},
		"another project's": {"web/__main__.py": "import net", "api/Pulumi.yaml": "", "api/parts/net.py": "?"},
		"a hidden path":     {"web/__main__.py": "import os, sys\nsys.path.append(os.environ['LIB'])\nimport net", "api/__main__.py": "", "api/net.py": "?"},
		"a computed module": {"web/__main__.py": "import importlib\nimportlib.import_module(f'plugins.{input()}')", "plugins/net.py": "?"},
		"a computed name":   {"web/__main__.py": "import sys\nsys.path.append('../plugins')\n__import__(input())", "plugins/net.py": "?"},
	} {
		t.Run(name, func(t *testing.T) {
			var doubtful string
			for path, content := range files {
				if content == "?" {
					doubtful = path
				}
			}
			files[doubtful] = otherModule
			result := judgeWeb(t, files, upgrade)
			wantEqual(t, effects(result), map[string]string{doubtful + ":2": "possible"})
			wantEqual(t, pathsOf(result.Problems), "web/__main__.py")

			files[doubtful] = importDemo + "demo.Queue('a', old_style='x')\n"
			wantLabels(t, nil, judgeWeb(t, files, upgrade))
		})
	}
}

func TestANoteThatCanHitMattersOnlyWhereItsCalleeIsNamed(t *testing.T) {
	upgrade := sampleUpgrade(t)
	upgrade.Findings = slices.DeleteFunc(upgrade.Findings, func(finding report.Finding) bool { return finding.Symbol != "Vault.zone" })
	upgrade.Findings[0].Level = report.Note
	for code, want := range map[string]string{"demo.Vault(": "web/__main__.py", "demo.Topic(": ""} {
		wantEqual(t, pathsOf(judgeWeb(t, committed{"web/__main__.py": importDemo + code}, upgrade).Problems), want)
	}
	wantEqual(t, pathsOf(judgeWeb(t, committed{"web/__main__.py": "import lib", "lib": submodule}, upgrade).Problems), "lib")
}
