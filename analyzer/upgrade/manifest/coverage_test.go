package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func TestWhichPackagesAreWatched(t *testing.T) {
	const cloud = "[[package]]\nname = 'acme-cloud'\nversion = '«1|2»'\n"
	runScenarios(t, map[string]scenario{
		"by name": one("requirements.txt", "port-pulumi==«1|2»\nediri-vultr==«1|2»\nPulumi_Policy==«1|2»\npulumi==«1|2»\npulumist==«1|2»",
			"ediri-vultr 1 -> 2 at requirements.txt:2", "port-pulumi 1 -> 2 at requirements.txt:1",
			"pulumi 1 -> 2 at requirements.txt:4", "pulumi-policy 1 -> 2 at requirements.txt:3"),
		"the core as a range":    one("requirements.txt", "pulumi«==3.1|>=3.2»"),
		"the core is removed":    one("requirements.txt", "«pulumi==3.1|»"),
		"the core's index moves": one("requirements.txt", "pulumi\n«|-i https://x.example»", "pulumi * -> *(https://x.example) at requirements.txt:1"),
		"by uv's lock": {
			both: tree.Map{"uv.lock": cloud + "dependencies = [{name = 'pulumi'}]", "pyproject.toml": projectOf("acme-cloud>=«1|2»")},
			want: []string{"acme-cloud 1 -> 2 at pyproject.toml:2 uv.lock:3"},
		},
		"by one side of a lock": one("uv.lock", cloud+"«dependencies = [{name = 'pulumi'}]|»", "acme-cloud 1 -> 2 at uv.lock:3"),
		"by Poetry's lock":      one("poetry.lock", cloud+"dependencies.pulumi = '>=3'", "acme-cloud 1 -> 2 at poetry.lock:3"),
		"by PDM's lock":         one("pdm.lock", cloud+"dependencies = ['pulumi<4,>=3']", "acme-cloud 1 -> 2 at pdm.lock:3"),
		"by a compiled file": one("requirements.txt", "acme-cloud==«1|2»\nother==«1|2»\npulumi==3 \\\n    --hash=sha256:aa\n    # via\n    #   -r base.in\n    #   acme-cloud\nsix==1\n    # via other",
			"acme-cloud 1 -> 2 at requirements.txt:1"),
		"only with an extra":       one("poetry.lock", cloud+"dependencies.pulumi = {version = '*', optional = true}"),
		"a project of one's own":   one("uv.lock", cloud+"source.editable = 'lib'\ndependencies = [{name = 'pulumi'}]"),
		"ignored despite its lock": one("uv.lock", lockOf("ignored «1|2»")+"dependencies = [{name = 'pulumi'}]"),
	})

	base, head := one("uv.lock", lockOf("pulumi-a «1|2»")+cloud+"dependencies = [{name = 'pulumi'}]").trees()
	if moves := compareMaps(t, base, head).Moves; !moves[0].ByLockOnly || moves[1].ByLockOnly {
		t.Errorf("got %+v", moves)
	}
}

func TestSDKsKeptInTheRepository(t *testing.T) {
	with := func(files tree.Map, want ...string) scenario {
		files["sdks/a/pulumi_a/pulumi-plugin.json"], files["sdks/a/pulumi_a/role.py"] = "{}", "«old|new»"
		files["sdks/a/pyproject.toml"], files["app/m.py"] = "project.name = 'pulumi_a'", ""
		return scenario{both: files, want: want}
	}
	const all = " for app/m.py sdks/a/pulumi_a/role.py"
	scenarios := map[string]scenario{
		"a path": with(tree.Map{"app/requirements.txt": "-e ../sdks/a"}, "pulumi-a *(path sdks/a) -> *(path sdks/a) at app/requirements.txt:1"+all),
		"a lock beside it": with(tree.Map{"app/uv.lock": lockOf("pulumi-a 1") + "source.editable = '../sdks/a'", "app/pyproject.toml": projectOf("pulumi-a") + "[tool.uv.sources]\npulumi-a.path = '../sdks/a'"},
			"pulumi-a 1(path sdks/a) -> 1(path sdks/a) at app/pyproject.toml:2 app/uv.lock:3"+all),
		"a workspace": with(tree.Map{"pyproject.toml": projectOf("pulumi-a") + "[tool.uv]\nworkspace.members = ['sdks/*']\nsources.pulumi-a.workspace = true"},
			"pulumi-a *(workspace ) -> *(workspace ) at pyproject.toml:2"+all),
		"Pulumi.yaml moves with it": with(tree.Map{"requirements.txt": "sdks/a", "Pulumi.yaml": "runtime: python\npackages:\n  a: {source: x, parameters: [«1|2»]}"},
			"pulumi-a *(path sdks/a) -> *(path sdks/a) at requirements.txt:1"+all),
	}
	runScenarios(t, scenarios)
	for name, s := range scenarios {
		base, head := s.trees()
		if move := compareMaps(t, base, head).Moves[0]; move.Old.Folder() != "sdks/a" || move.New.Folder() != "sdks/a" {
			t.Errorf("%s: the folders are %q and %q", name, move.Old.Folder(), move.New.Folder())
		}
	}
	runScenarios(t, map[string]scenario{
		"nothing installs it": with(tree.Map{"requirements.txt": "pulumi-a==1"}),
		"another publisher's name": {
			both: tree.Map{"requirements.txt": "sdks/net", "sdks/net/setup.py": "setup(name='acme_net')", "sdks/net/acme_net/pulumi-plugin.json": "«1|2»"},
			want: []string{"acme-net *(path sdks/net) -> *(path sdks/net) at requirements.txt:1"},
		},
		"a library written by hand": {both: tree.Map{"requirements.txt": "-e lib/", "lib/pyproject.toml": "project.name = 'pulumi-lib'", "lib/pulumi_lib/m.py": "«a|b»"}},
	})
}

func TestPulumiYAML(t *testing.T) {
	const name, start = "Pulumi.yaml", "runtime: {name: python}\npackages:\n"
	const unread = "Pulumi.yaml:3 moves the package a, whose new SDK is not in the repository"
	runScenarios(t, map[string]scenario{
		"a published provider": {
			both: tree.Map{"x/" + name: start + "  a: a@«6.0.0|v7.0.0»", "x/m.py": "", "y/m.py": ""},
			want: []string{"pulumi-a 6.0.0 -> 7.0.0 at x/Pulumi.yaml:3 for x/m.py"},
		},
		"a parameter":    one(name, start+"  a:\n    source: terraform-provider\n    parameters: [acme/a, «3.0.0|5.0.0»]", unread),
		"a git revision": one(name, start+"  a: git.example/acme/a@«main|next»", unread),
		"a stale SDK": {
			both: tree.Map{name: start + "  a: {source: x, version: «1|2»}", "requirements.txt": "sdks/a", "sdks/a/setup.py": "setup(name='pulumi_a')"},
			want: []string{unread},
		},
		"another key":      one(name, start+"  a: a@6.0.0\nconfig: {size: «1|2»}"),
		"another language": one(name, "runtime: nodejs\npackages:\n  a: a@«6|7»", "not examined: a 6 -> 7 in Pulumi.yaml"),
		"a template":       one(name, start+"  a: a@«6|7»\n{% if x %}", "Pulumi.yaml:4 cannot be read: it is not valid YAML"),
		"a borrowed virtual environment": {
			both: tree.Map{
				"a/uv.lock": lockOf("pulumi-a «6|7»"), "a/m.py": "", "b/m.py": "", "c/m.py": "", "c/" + name: "runtime: python",
				"b/" + name: "runtime:\n  name: python\n  options: {virtualenv: ../a/.venv}",
			},
			want: []string{"pulumi-a 6 -> 7 at a/uv.lock:3 for a/m.py b/m.py"},
		},
	})
}

const (
	pixiLockSample = `version: 6
environments:
  default:
    indexes:
    - https://index.example/simple
    packages:
      linux-64:
      - conda: https://index.example/conda/python-3.12.0-h0_0.conda
      - pypi: https://index.example/pulumi_demo-«1|2»-py3-none-any.whl
packages:
- conda: https://index.example/conda/python-3.12.0-h0_0.conda
  sha256: cc
- pypi: https://index.example/pulumi_demo-«1|2»-py3-none-any.whl
  name: pulumi-demo
  version: «1|2»
  sha256: «aa|bb»
`
	pantsLockSample = `// --- BEGIN PANTS LOCKFILE METADATA: DO NOT EDIT OR REMOVE ---
// {"version": 3, "indexes": ["https://index.example/simple/"]}
// --- END PANTS LOCKFILE METADATA ---
{"locked_resolves": [{"locked_requirements": [{
  "artifacts": [{"algorithm": "sha256", "hash": "«aa|bb»", "url": "https://index.example/x.whl"}],
  "project_name": "pulumi-demo",
  "version": "«1|2»"}]}]}
`
	scriptSample = "#!/usr/bin/env -S uv run\n# /// script\n# dependencies = [\n#   \"pulumi-demo==«1|2»\",\n# ]\n# ///\nimport pulumi\n"
)

func TestOtherToolsFiles(t *testing.T) {
	const index = "(https://index.example/simple)"
	manyCondaPackages := strings.Repeat("- conda: https://index.example/conda/x-1.0.0-h0.conda\n  sha256: cc\n", 20_000)
	runScenarios(t, map[string]scenario{
		"pixi.toml": one("pixi.toml", "[pypi-dependencies]\npulumi-a = '==«1|2»'\n[feature.x.target.linux-64.pypi-dependencies]\npulumi-b = {version = '>=«1|2»', index = 'https://x.example'}",
			"pulumi-a 1 -> 2 at pixi.toml:2", "pulumi-b >=1(https://x.example) -> >=2(https://x.example) at pixi.toml:4"),
		"pixi in pyproject.toml": one("pyproject.toml", "[tool.pixi]\npypi-dependencies.pulumi-a = '==«1|2»'\npypi-options.extra-index-urls = ['https://x.example']",
			"pulumi-a 1(+https://x.example) first https://x.example -> 2(+https://x.example) first https://x.example at pyproject.toml:2"),
		"a large pixi.lock": one("pixi.lock", pixiLockSample+manyCondaPackages,
			"pulumi-demo 1"+index+"#aa=pulumi_demo-1-py3-none-any.whl -> 2"+index+"#bb=pulumi_demo-2-py3-none-any.whl at pixi.lock:15"),
		"an older pixi.lock": one("pixi.lock", "packages:\n- kind: conda\n  name: pulumi\n  version: «1|2»\n- kind: pypi\n  name: pulumi-a\n  version: «1|2»\n  url: https://x.example/a.whl\n  sha256: aa",
			"pulumi-a 1#aa=a.whl -> 2#aa=a.whl at pixi.lock:7"),
		"a provider from conda": one("pixi.lock", "packages:\n- conda: https://x.example/pulumi-a-«1|2».0.0-py_0.conda", "pixi.lock:2 moves pulumi-a in a way that is not read"),
		"a Pants lock": {
			both: tree.Map{"3rdparty/python/default.lock": pantsLockSample, "3rdparty/python/requirements.txt": "pulumi_demo", "src/m.py": ""},
			want: []string{"pulumi-demo 1" + index + "#aa=x.whl -> 2" + index + "#bb=x.whl at 3rdparty/python/default.lock:7 for src/m.py"},
		},
		"a locked package loses its name": one("a.lock", `{"locked_resolves": [{"locked_requirements": [{«"project_name": "pulumi-a", |»"version": "1"}]}]}`,
			"a.lock:1 cannot be read: a package has no valid name"),
		"a Pants lock beats a range": {both: tree.Map{"python.lock": pick(pantsLockSample, 1), "requirements.txt": "pulumi-demo>=«1|2»"}},
		"conda under any name":       one("cloud.yml", "dependencies:\n- pip:\n  - pulumi_a==«1|2»", "pulumi-a 1 -> 2 at cloud.yml:3"),
		"a script's own metadata": {
			both: tree.Map{"tools/up.py": scriptSample, "tools/other.py": ""},
			want: []string{"pulumi-demo 1 -> 2 at tools/up.py:4 for tools/up.py"},
		},
		"uv's scoped override": one("pyproject.toml", "[tool.uv]\noverride-dependencies = [{package.name = 'pulumi-b', dependencies = ['pulumi-a==«1|2»']}]",
			"pulumi-a 1 -> 2 at pyproject.toml:2"),
		"PDM's override": one("pyproject.toml", "[tool.pdm.resolution.overrides]\npulumi-a = '«1|2»'", "pulumi-a 1 -> 2 at pyproject.toml:2"),
	})
}

func TestPipCommands(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"continued lines": one("Dockerfile", "FROM x\nRUN apt-get update && python -m pip -q install -U \\\n  # why\n  'pulumi-a>=«1|2»,<9' \\\n  pulumi-b==«1|2» && echo pulumi-c",
			"pulumi-a >=1,<9 -> >=2,<9 at Dockerfile:4", "pulumi-b 1 -> 2 at Dockerfile:5"),
		"a build argument": one("Dockerfile", "ARG PULUMI_A_VERSION=«1.0.0|2.0.0»\nRUN pip3 install \"pulumi-a==${PULUMI_A_VERSION}\"", "pulumi-a 1.0.0 -> 2.0.0 at Dockerfile:2"),
		"make":             one("Makefile", "A := «1.0|2.0»\nup:\n\t$(PIP) install pulumi-a==$(A)", "pulumi-a 1.0 -> 2.0 at Makefile:3"),
		"an index":         one("up.sh", "pip install «|--extra-index-url https://x.example» pulumi-a==1", "pulumi-a 1 -> 1(+https://x.example) at up.sh:1"),
		"an index in a variable": one("Dockerfile", "«|ENV PIP_INDEX_URL=https://u:SECRET@x.example»\nRUN pip install pulumi-a==1",
			"pulumi-a 1 -> 1(https://x.example) at Dockerfile:2"),
		"uv's order": one("up.sh", "uv pip install --index https://x.example pulumi-a==«1|2»",
			"pulumi-a 1(+https://x.example) first https://x.example -> 2(+https://x.example) first https://x.example at up.sh:1"),
		"a pin is dropped":     one("up.sh", "pip install pulumi-a«==1|»", "pulumi-a 1 -> * at up.sh:1"),
		"a bare name is added": one("up.sh", "pip install «|pulumi-a»"),
		"a comment":            one("up.sh", "# pip install pulumi-a==«1|2»"),
		"another package":      one("Dockerfile", "RUN pip install pulumi-a==1 requests==«1.0|2.0»"),
		"a matrix moves":       one(".github/workflows/a.yml", "aws: [«1.0|2.0», 3.0]\nrun: pip install pulumi-a==${{ matrix.aws }}", ".github/workflows/a.yml:2 moves pulumi-a in a way that is not read"),
		"something else moves": one(".github/workflows/a.yml", "aws: [1.0, 3.0]\npython: «3.11|3.12»\nrun: pip install pulumi-a==${{ matrix.aws }}"),
		"a workflow governs all": {
			both: tree.Map{".github/workflows/a.yml": "env:\n  A: '«1.0|2.0»'\nrun: |\n  pip install pulumi-a==${{ env.A }}", ".github/check.py": "", "infra/m.py": ""},
			want: []string{"pulumi-a 1.0 -> 2.0 at .github/workflows/a.yml:4 for .github/check.py infra/m.py"},
		},
		"a pin moves to a dependency file": {
			both: tree.Map{"Dockerfile": "RUN pip install «pulumi-a==1|-r requirements.txt»"}, head: tree.Map{"requirements.txt": "pulumi-a==2"},
			want: []string{"pulumi-a 1 -> 2 at requirements.txt:1"},
		},
		"it takes no code from a lock": {
			both: tree.Map{"uv.lock": lockOf("pulumi-a «1|2»"), "x/Dockerfile": "FROM x:«1.0|1.1»\nRUN pip install pulumi-a==1", "x/m.py": ""},
			want: []string{"pulumi-a 1 -> 2 at uv.lock:3 for x/m.py"},
		},
		"it overrides no range": {
			both: tree.Map{"requirements.txt": "pulumi-a<«2|3»", "Dockerfile": "FROM x:«1.0|1.1»\nRUN pip install pulumi-a==1"},
			want: []string{"pulumi-a <2 -> <3 at requirements.txt:1"},
		},
	})
}

func TestTheSafetyNet(t *testing.T) {
	unread := func(name, text string, line int) scenario {
		s := one(name, text, fmt.Sprintf("%s:%d moves pulumi-a in a way that is not read", name, line))
		s.both["m.py"] = "import pulumi_a"
		return s
	}
	manyTexts := tree.Map{"zz.txt": "pulumi-a==«6|7»"}
	for i := range 200 {
		manyTexts[fmt.Sprint(i, ".txt")] = "«a|b»"
	}
	runScenarios(t, map[string]scenario{
		"tox":             one("tox.ini", "[testenv]\ndeps =\n  pulumi-a>=«6|7», <8", "pulumi-a >=6,<8 -> >=7,<8 at tox.ini:3"),
		"nox":             one("noxfile.py", "session.install('pulumi-a==«6|7»')", "pulumi-a 6 -> 7 at noxfile.py:1 for noxfile.py"),
		"an exec form":    one("Dockerfile", `RUN ["pip", "install", "pulumi-a==«6.0|7.0»"]`, "pulumi-a 6.0 -> 7.0 at Dockerfile:1"),
		"many text files": {both: manyTexts, want: []string{"pulumi-a 6 -> 7 at zz.txt:1"}},
		"included prose":  {both: tree.Map{"requirements.txt": "-r docs/notes.md", "docs/notes.md": "pulumi-a==«6|7»"}, want: []string{"pulumi-a 6 -> 7 at docs/notes.md:1"}},

		"JSON":                  unread("versions.json", `{"pulumi-a": "«6|7».0.0"}`, 1),
		"a variable":            unread("versions.env", "PULUMI_A_VERSION=«6|7».0.0", 1),
		"a table":               unread("deps.toml", "pulumi_a = { version = '^«6|7».0' }", 1),
		"a record":              unread("play.yml", "- pip:\n    name: pulumi-a\n    version: «6|7».0.0", 3),
		"Nix":                   unread("default.nix", "{\n  pname = \"pulumi-a\";\n  version = \"«6|7».0.0\";\n}", 3),
		"conda's own list":      unread("environment.yml", "dependencies:\n- pulumi-a=«6|7».0.0\n- pip: [x]", 2),
		"an unknown table":      unread("pyproject.toml", "[tool.tox]\ndeps = ['pulumi-a==«6|7»']", 2),
		"the address of a file": unread("BUILD", "url = 'https://x.example/pulumi_a-«6|7».0.0-py3-none-any.whl'", 1),
		"a renamed file": {
			base: tree.Map{"a.ini": "x = pulumi-a==6"}, head: tree.Map{"b.ini": "x = pulumi-a==7"}, want: []string{"b.ini:1 moves pulumi-a in a way that is not read"},
		},
		"a committed wheel": {
			base: tree.Map{"wheels/pulumi_a-6.0.0-py3-none-any.whl": ""}, head: tree.Map{"wheels/pulumi_a-7.0.0-py3-none-any.whl": ""},
			want: []string{"wheels/pulumi_a-7.0.0-py3-none-any.whl:0 moves pulumi-a in a way that is not read"},
		},
		"a pin goes where no reader looks": {
			both: tree.Map{"requirements.txt": "«pulumi-a==6.0.0|»"}, head: tree.Map{"versions.env": "PULUMI_A_VERSION=7.0.0"},
			want: []string{"pulumi-a 6.0.0 -> none at requirements.txt:1", "versions.env:1 moves pulumi-a in a way that is not read"},
		},
		"a move explains it": {
			both: tree.Map{"versions.env": "PULUMI_A_VERSION=«6|7».0.0", "requirements.txt": "pulumi-a==«6|7».0.0"},
			want: []string{"pulumi-a 6.0.0 -> 7.0.0 at requirements.txt:1"},
		},

		"prose":              one("README.md", "Run `pip install pulumi-a==«6|7»`.\n\npulumi-a==«6|7»"),
		"a fixture":          one("tests/fixtures/Dockerfile", "RUN pip install pulumi-a==«6|7»"),
		"a test":             one("tests/test_up.py", "assert 'pulumi-a==«6|7»' in output"),
		"a comparison":       one("m.py", "if pulumi_retries > «3|4» and pulumi_ratio >= 0.«5|6»: pulumi_host = '10.0.0.«1|2»'"),
		"a message is added": one("m.py", "x = 1\n«|print('needs pulumi-a>=7')»"),
		"the command line": one(".github/workflows/a.yml",
			"uses: pulumi/actions@v«5.0.0|6.0.0»\npulumi-version: 3.«1|2».0\nPULUMI_VERSION: 3.«1|2».0\nPULUMI_CLI_VERSION: 3.«1|2».0\nmin_pulumi_version: 3.«1|2».0"),
		"its images":         one("Dockerfile", "FROM pulumi/pulumi-python:3.«1|2».0\nFROM pulumi-kubernetes-operator:2.«1|2».0"),
		"a version manager":  one("mise.toml", "pulumi = '3.«1|2».0'"),
		"a stack's settings": one("Pulumi.env.yaml", "config:\n  pulumi-a: 1.«1|2».0"),
		"one's own version":  one("Chart.yaml", "name: pulumi-a\nversion: 1.«1|2».0"),
	})
}

func TestOtherLanguages(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"npm": one("package.json", `{"dependencies": {"@pulumi/aws": "^«6|7».0.0", "@pulumi/pulumi": "3.«1|2».0", "@pulumi/tls": "5"}}`,
			"not examined: @pulumi/aws ^6.0.0 -> ^7.0.0 in package.json"),
		"Go": one("go.mod", "require (\n\tgit.example/pulumi/pulumi-aws/sdk/v«6 v6|7 v7».0.0\n\tgit.example/pulumi/pulumi/sdk/v3 v3.«1|2».0\n)",
			"not examined: git.example/pulumi/pulumi-aws 6.0.0 -> 7.0.0 in go.mod"),
		".NET": one("a.csproj", `<PackageReference Include="Pulumi.Aws" Version="«6|7».*" />`, "not examined: Pulumi.Aws 6.* -> 7.* in a.csproj"),
		"Maven": one("pom.xml", "<groupId>com.pulumi</groupId>\n<artifactId>aws</artifactId>\n<version>«6|7».0.0</version>",
			"not examined: com.pulumi:aws 6.0.0 -> 7.0.0 in pom.xml"),
		"Gradle":     one("build.gradle.kts", `implementation("com.pulumi:aws:«6|7».0.0")`, "not examined: com.pulumi:aws 6.0.0 -> 7.0.0 in build.gradle.kts"),
		"their lock": one("package-lock.json", `{"pulumi-a": "«6|7».0.0"}`),
	})
}

func TestAnUnreadableFileWhoseKeyLinesStay(t *testing.T) {
	const name, garbled = "requirements.txt", "requirements.txt:1 cannot be read: " + notARequirement
	const template = "{% if x %}\n"
	runScenarios(t, map[string]scenario{
		"another package":  one(name, template+"pulumi-a>=4\nblack==«23|24»"),
		"its line ends":    one(name, template+"pulumi-a>=4«|\r»\nblack==23"),
		"a provider":       one(name, template+"pulumi-a>=«4|5»", garbled),
		"a hash":           one(name, template+"pulumi-a==4 \\\n--hash=sha256:«aa|bb»", garbled),
		"an index":         one(name, template+"pulumi-a==4\n«|-i https://x.example»", garbled),
		"in TOML":          one("pyproject.toml", "{{ x }}\ndependencies = [\n  'pulumi-a>=4',\n  'black==«23|24»',\n]"),
		"under a heading":  one("pyproject.toml", "{{ x }}\n[tool.poetry.dependencies.pulumi-a]\nversion = '«4|5»'", "pyproject.toml:1 cannot be read: it is not valid TOML"),
		"in a lock":        one("uv.lock", "?\n"+lockOf("pulumi-a 4", "black «23|24»")),
		"a locked version": one("uv.lock", "?\n"+lockOf("pulumi-a «4|5»", "black 23"), "uv.lock:1 cannot be read: it is not valid TOML"),
		"it is deleted":    {base: tree.Map{name: template + "pulumi-a>=4"}},
		"a lock that breaks still beats a range": {
			both: tree.Map{"uv.lock": "«|?\n»" + lockOf("pulumi-a 4"), "pyproject.toml": projectOf("pulumi-a>=«3|4»")},
		},
	})
}

func TestWhatAnInstallerIsTold(t *testing.T) {
	const wheel = "wheels = [{url = 'https://«x|y».example/a.whl?token=1'«, hash = 'sha256:aa'|»}]"
	runScenarios(t, map[string]scenario{
		"a locked file loses its hash": one("uv.lock", lockOf("pulumi-a 1")+wheel, "pulumi-a 1#aa=a.whl -> 1@https://y.example/a.whl at uv.lock:3"),
		"an address without a hash moves": one("pylock.toml", "[[packages]]\nname = 'pulumi-a'\nversion = '1'\nwheels = [{url = 'https://«x|y».example/a.whl'}]",
			"pulumi-a 1@https://x.example/a.whl -> 1@https://y.example/a.whl at pylock.toml:3"),
		"an address with a hash moves": one("uv.lock", lockOf("pulumi-a 1")+"wheels = [{url = 'https://«x|y».example/a.whl', hash = 'sha256:aa'}]"),
		"uv.toml": {
			both: tree.Map{"uv.toml": "«|[[index]]\nurl = 'https://x.example'»", "a/pyproject.toml": projectOf("pulumi-a==1")},
			want: []string{"pulumi-a 1 -> 1(+https://x.example) first https://x.example at a/pyproject.toml:2"},
		},
		"uv pools its indexes": one("pyproject.toml", projectOf("pulumi-a==«1|2»")+"[tool.uv]\nindex-strategy = 'unsafe-best-match'\nindex = [{url = 'https://x.example'}]",
			"pulumi-a 1(+https://x.example) -> 2(+https://x.example) at pyproject.toml:2"),
		"pip.conf": {
			both: tree.Map{".pip/pip.conf": "[global]\nindex_url = https://x.example ; why", "requirements.txt": "pulumi-a==«1|2»"},
			want: []string{"pulumi-a 1(https://x.example) -> 2(https://x.example) at requirements.txt:1"},
		},
		"--no-binary": one("requirements.txt", "«|--no-binary :all:»\n--only-binary=pulumi_b\npulumi-a==1\npulumi-b==1", "pulumi-a 1 -> 1 no-binary at requirements.txt:3"),
		"uv's no-binary-package": {
			both: tree.Map{"pyproject.toml": projectOf("pulumi-a") + "«|[tool.uv]\nno-binary-package = ['pulumi-a']»", "uv.lock": lockOf("pulumi-a 1")},
			want: []string{"pulumi-a 1 -> 1 no-binary at pyproject.toml:2 uv.lock:3"},
		},
		"--pre": one("requirements.txt", "«|--pre»\npulumi-a>=1\npulumi-b==1", "pulumi-a >=1 -> >=1 pre at requirements.txt:2"),
	})
}

func TestASubmoduleThatCannotBeRead(t *testing.T) {
	files := tree.Map{"requirements.txt": "pulumi-a==1\n-r shared/base.txt"}
	for changed, want := range map[string][]string{
		"shared/": {"requirements.txt:0 installs from the submodule shared, which moved and could not be read"}, "theme/": nil,
	} {
		result, err := Compare(t.Context(), Proposal{Base: files, Head: files, Changed: []string{changed}}, byDefault{})
		must(t, err)
		if diff := cmp.Diff(want, describe(result, nil)); diff != "" || !MayMatter([]string{changed}, nil) {
			t.Errorf("%s: %s", changed, diff)
		}
	}
}

func TestEverydayEditsNeedNoReading(t *testing.T) {
	base, head := scenario{both: tree.Map{
		"infra/__main__.py": "import pulumi«|_aws as aws»\n«|pulumi.export('cidr', '10.0.0.0/16')\nif retries>3: size = 0.5\naws.rds.Instance('db', size=20)»",
		"pulumi/web/m.py":   "«a|b»", "README.md": "«|- pulumi is used\n---»", "Pulumi.prod.yaml": "version: 1.«1|2».0", "Pulumi.yaml": "description: «a|b»",
		"Dockerfile": "CMD [\"«a|b»\"]", "values.yaml": "replicas: «1|2»", "package.json": `{"name": "«a|b»"}`, "words.txt": "«a|b»",
	}}.trees()
	for name, patch := range patchesOf(base, head) {
		if MayMatter([]string{name}, map[string]string{name: patch}) {
			t.Errorf("%s would be read", name)
		}
	}
	if MayMatter([]string{"logo.png"}, nil) || !MayMatter([]string{"large.json"}, nil) {
		t.Error("a file with no patch must be read if it is text")
	}
}
