package manifest

import (
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func one(name, text string, want ...string) scenario {
	return scenario{both: tree.Map{name: text}, want: want}
}

func TestRequirementsFiles(t *testing.T) {
	const name = "requirements.txt"
	runScenarios(t, map[string]scenario{
		"several providers": one(name, "pulumi==«3.1|3.2»\npulumi-aws==«6.0.0|7.0.0»\npulumiverse-time==«0.2|0.1»\nacme-pulumi-x==«1|2»\npulumi-tls==5\n",
			"acme-pulumi-x 1 -> 2 at requirements.txt:4", "pulumi 3.1 -> 3.2 at requirements.txt:1",
			"pulumi-aws 6.0.0 -> 7.0.0 at requirements.txt:2", "pulumiverse-time 0.2 -> 0.1 at requirements.txt:3"),
		"respelled": one(name, "«pulumi-aws==7.0|Pulumi_AWS [x] ( == v7.0.0 ) # why»\npulumi-gcp«>=6,<7| <7 , >= 6»"),
		"hashes and continued lines": one(name, "# a comment \\\npulumi-aws==«6|7» ; python_version > '3' \\\n  --hash=sha256:«AA|BB» \\\n  --hash sha256:cc\n  # via x\n",
			"pulumi-aws 6#aa#cc -> 7#bb#cc at requirements.txt:2"),
		"a changed hash": one(name, "pulumi-aws==6 --hash=sha256:aa« | --hash=sha256:bb»", "pulumi-aws 6#aa -> 6#aa#bb at requirements.txt:1"),
		"hashes dropped": one(name, "pulumi-aws==6 «--hash=sha256:aa|»", "pulumi-aws 6#aa -> 6 at requirements.txt:1"),
		"hashes adopted": one(name, "pulumi-aws==6 «|--hash=sha256:aa»"),
		"markers": one(name, "pulumi-aws==6.0; python_version<'3.9'\npulumi-aws==«7.0|7.1»; python_version>='3.9'",
			"pulumi-aws 7.0 -> 7.1 at requirements.txt:2"),
		"added and removed":  one(name, "«pulumi-aws==6|pulumi-gcp»", "pulumi-aws 6 -> none at requirements.txt:1", "pulumi-gcp none -> * at requirements.txt:1"),
		"commented out":      one(name, "# pulumi-aws==«6|7»"),
		"after a form feed":  one(name, "# note\fpulumi-aws==«6|7»", "pulumi-aws 6 -> 7 at requirements.txt:2"),
		"a wildcard":         one(name, "pulumi-aws==«6|7».*", "pulumi-aws ==6.* -> ==7.* at requirements.txt:1"),
		"arbitrary equality": one(name, "pulumi-aws===«6.0|7.0»", "pulumi-aws 6.0 -> 7.0 at requirements.txt:1"),
		"to git": one(name, "pulumi-aws«==6| @ git+https://git.example/a/b@v7#subdirectory=sdk»",
			"pulumi-aws 6 -> *(git git+https://git.example/a/b@v7) at requirements.txt:1"),
		"to an egg": one(name, "«pulumi-aws==6|-e git+ssh://git@git.example/a.git@v7#egg=pulumi_aws&subdirectory=x»",
			"pulumi-aws 6 -> *(git git+ssh://git.example/a.git@v7) at requirements.txt:1"),
		"to a wheel's address": one(name, "«pulumi-aws==6|https://files.example/pulumi_aws-7.0-py3-none-any.whl»",
			"pulumi-aws 6 -> *(url https://files.example/pulumi_aws-7.0-py3-none-any.whl) at requirements.txt:1"),
		"to a wheel beside it": one(name, "«pulumi-aws==6|pulumi_aws-7.0-py3-none-any.whl»",
			"pulumi-aws 6 -> *(path pulumi_aws-7.0-py3-none-any.whl) at requirements.txt:1"),
		"a generated SDK": one(name, "-e .[dev]\n«|sdks/pulumi-thing»", "pulumi-thing none -> *(path sdks/pulumi-thing) at requirements.txt:2"),
		"another index": one(name, "pulumi-aws==6\n«|-i https://index.example/simple/»",
			"pulumi-aws 6 -> 6(https://index.example/simple) at requirements.txt:1"),
		"an extra index, abbreviated": one(name, "«|--extra=https://index.example/simple»\n--prefer-binary\npulumi-aws==6",
			"pulumi-aws 6 -> 6(+https://index.example/simple) at requirements.txt:3"),
		"the last index wins":  one(name, "-ihttps://«a|b».example\n--index-url https://c.example\npulumi-aws==6"),
		"no index":             one(name, "«|--no-index -f wheels»\npulumi-aws==6", "pulumi-aws 6 -> 6(path wheels) at requirements.txt:2"),
		"an unusual name":      one("deps/cloud.txt", "pulumi-aws==«6|7»", "pulumi-aws 6 -> 7 at deps/cloud.txt:1"),
		"prose":                one("ideas.txt", "We should move pulumi-aws to «6|7».\n"),
		"a list of names":      one("names.txt", "pulumi-«aws|gcp»\n"),
		"an installed package": one("venv/lib/python3.12/site-packages/x/requirements.txt", "pulumi-aws==«6|7»"),
	})
}

func TestProjectFiles(t *testing.T) {
	const name = "pyproject.toml"
	runScenarios(t, map[string]scenario{
		"every list": one(name, `[project]
name = "pulumi-mine"
dependencies = [
  "requests",
  "pulumi-a==«1|2»",
]
optional-dependencies.x = ["pulumi-b>=«1|2»", "pulumi-mine[«y|z»]>=«1|2»"]
[dependency-groups]
dev = [{include-group = "x"}, 'pulumi-c~=«1|2».0']
[tool]
uv = {dev-dependencies = ["pulumi-d==«1|2»"]}
pdm.dev-dependencies.test = ["-e file:///${PROJECT_ROOT}/«a|b»#egg=pulumi-e"]
hatch.envs.default.dependencies = ["pulumi-f==«1|2»", "{env:X}"]
`, "pulumi-a 1 -> 2 at pyproject.toml:5", "pulumi-b >=1 -> >=2 at pyproject.toml:7", "pulumi-c ~=1.0 -> ~=2.0 at pyproject.toml:9",
			"pulumi-d 1 -> 2 at pyproject.toml:11", "pulumi-e *(path a) -> *(path b) at pyproject.toml:12", "pulumi-f 1 -> 2 at pyproject.toml:13"),
		"Poetry": one(name, `[tool.poetry.dependencies]
python = "^3.«9|10»"
Pulumi_A = "^«6.1|7.0»"
pulumi-b = {version = "«1.0|2.0»", extras = ["x"]}
pulumi-c = [
  {version = "1.0", python = "<3.9"},
  {version = "«2.0|3.0»", python = ">=3.9"},
]
[tool.poetry.group.dev.dependencies.pulumi-d]
git = "https://git.example/d"
tag = "«v1|v2»"
[tool.poetry.dev-dependencies]
pulumi-e = "«*|~1.2»"
`, "pulumi-a >=6.1,<7 -> >=7.0,<8 at pyproject.toml:3", "pulumi-b 1.0 -> 2.0 at pyproject.toml:4", "pulumi-c 2.0 -> 3.0 at pyproject.toml:7",
			"pulumi-d *(git https://git.example/d@v1) -> *(git https://git.example/d@v2) at pyproject.toml:9", "pulumi-e * -> >=1.2,<1.3 at pyproject.toml:13"),
		"Poetry adds a source to a requirement": one(name, projectOf("pulumi-a==1")+`[tool.poetry]
source = [{name = "own", url = "https://index.example/simple", priority = "explicit"}]
«|dependencies.pulumi-a = {source = "own"}»`, "pulumi-a 1 -> 1(https://index.example/simple) at pyproject.toml:2 pyproject.toml:5"),
		"Poetry's priorities": one(name, projectOf("pulumi-a==1")+"[[tool.poetry.source]]\nname='x'\nurl='https://x.example'\npriority='«supplemental|primary»'",
			"pulumi-a 1(+https://x.example) -> 1(https://x.example) at pyproject.toml:2"),
		"uv's sources": one(name, projectOf("pulumi-a==1")+`[tool.uv]
index = [{name = "own", url = "https://index.example/simple", explicit = true}]
sources.pulumi-a = «{index = "own"}|{path = "../a"}»`, "pulumi-a 1(https://index.example/simple) -> 1(path ../a) at pyproject.toml:2"),
		"uv's default index": one(name, projectOf("pulumi-a==1")+"[[tool.uv.index]]\nurl='https://x.example'\ndefault=«false|true»",
			"pulumi-a 1(+https://x.example) first https://x.example -> 1(https://x.example) at pyproject.toml:2"),
		"uv's constraints": one(name, projectOf("pulumi-a>=6")+"[tool.uv]\nconstraint-dependencies=['pulumi-a<«7|8»']",
			"pulumi-a >=6,<7 -> >=6,<8 at pyproject.toml:2 pyproject.toml:4"),
		"PDM's lock takes its index from the project": {
			both: tree.Map{"pdm.lock": lockOf("pulumi-a 1"), name: "[[tool.pdm.source]]\nname='own'\nurl='https://«a|b».example'\ninclude_packages=['pulumi_*']"},
			want: []string{"pulumi-a 1(https://a.example) -> 1(https://b.example) at pdm.lock:3"},
		},
		"Pipfile": one("Pipfile", `source = [{name = "a", url = "https://a.example"}, {name = "b", url = "https://b.example"}]
[packages]
pulumi-a = "«*|==2»"
[custom]
pulumi-b = {version = ">=«1|2»", index = "b"}
[scripts]
pulumi-up = "pulumi up «|-y»"
`, "pulumi-a *(https://a.example) -> 2(https://a.example) at Pipfile:3", "pulumi-b >=1(https://b.example) -> >=2(https://b.example) at Pipfile:5"),
		"setup.cfg": one("setup.cfg", `[metadata]
name = pulumi-«x|y»
[options]
install_requires =
    # why
    pulumi-a>=«1|2» ; python_version > "3"

    pulumi-b==«1|2»  # why
[options.extras_require]
x: requests; pulumi-c==«1|2»
`, "pulumi-a >=1 -> >=2 at setup.cfg:6", "pulumi-b 1 -> 2 at setup.cfg:8", "pulumi-c 1 -> 2 at setup.cfg:10"),
		"setup.cfg names a file": {
			both: tree.Map{"setup.cfg": "[options]\ninstall_requires = file: needs.list", "needs.list": "pulumi-a==«1|2»", "tox.txt": "«a|pulumi-b»"},
			want: []string{"pulumi-a 1 -> 2 at needs.list:1"},
		},
		"conda": one("environment.yml", `dependencies:
  - pulumi-conda=«1|2»
  - pip:
      - --extra-index-url https://x.example
      - pulumi-a==«1|2» # why
`, "pulumi-a 1(+https://x.example) -> 2(+https://x.example) at environment.yml:5"),
	})
}

func TestSetupPy(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"literals and variables": one("setup.py", `BASE = ["pulumi-a==«1|2»"]
BASE += ("pulumi-b==«1|2»",)
BASE.append("pulumi-c==«1|2»")
BASE = BASE + BASE
UNUSED = ["pulumi-z==«1|2»"]
options = {"extras_require": dict(x="""
    pulumi-d==«1|2»
""".splitlines())}
setup(name="pulumi-«x|y»", install_requires=[*BASE] + open("r.txt").readlines(), **options)
`, "pulumi-a 1 -> 2 at setup.py:1", "pulumi-b 1 -> 2 at setup.py:2", "pulumi-c 1 -> 2 at setup.py:3", "pulumi-d 1 -> 2 at setup.py:7",
			"setup.py:5 moves pulumi-z in a way that is not read"),
		"computed": one("setup.py", "V = '«1|2»'\nsetup(install_requires=[f'pulumi-a=={V}'])",
			"setup.py:2 cannot be read: a provider's requirement is computed, and only literals can be read"),
		"a module of that name": one("infra/setup.py", "import pulumi_aws\nx = «1|2»\n"),
	})
}

func TestLocks(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"uv's sources": one("uv.lock", `manifest.members = ["pulumi-member", "pulumi-self"]
package = [
  {name = "pulumi-self", version = "«1|2»", source = {virtual = "."}},
  {name = "pulumi-member", version = "«1|2»", source = {editable = "libs/m"}},
  {name = "pulumi-git", version = "1", source = {git = "https://git.example/g?branch=main#«aa|bb»"}},
  {name = "pulumi-moved", version = "1", source = {«registry = "https://index.example/simple"|directory = "sdk"»}},
]`, "pulumi-git 1(git https://git.example/g@aa) -> 1(git https://git.example/g@bb) at uv.lock:5",
			"pulumi-member 1(workspace libs/m) -> 2(workspace libs/m) at uv.lock:4",
			"pulumi-moved 1(https://index.example/simple) -> 1(path sdk) at uv.lock:6"),
		"one of two versions moves": one("uv.lock", lockOf("pulumi-a 6", "pulumi-a «7|8»"), "pulumi-a 7 -> 8 at uv.lock:6"),
		"both versions move":        one("uv.lock", lockOf("pulumi-a «6.0|6.9»", "pulumi-a «10.0|10.1»"), "pulumi-a 6.0 -> 6.9 at uv.lock:3", "pulumi-a 10.0 -> 10.1 at uv.lock:6"),
		"two versions become one": {
			base: tree.Map{"uv.lock": lockOf("pulumi-a 6", "pulumi-a 7")}, head: tree.Map{"uv.lock": lockOf("pulumi-a 7")},
			want: []string{"pulumi-a 6 -> 7 at uv.lock:3"},
		},
		"one version becomes two": {
			base: tree.Map{"uv.lock": lockOf("pulumi-a 6")}, head: tree.Map{"uv.lock": lockOf("pulumi-a 6", "pulumi-a 7")},
			want: []string{"pulumi-a 6 -> 7 at uv.lock:6"},
		},
		"an old poetry.lock": one("poetry.lock", lockOf("Pulumi_A «1|2»")+"[metadata.files]\npulumi_a = [{file = 'a.whl', hash = 'sha256:«aa|bb»'}]",
			"pulumi-a 1#aa=a.whl -> 2#bb=a.whl at poetry.lock:3"),
		"PDM repeats a package for its extras": one("pdm.lock", lockOf("pulumi-a «1|2»", "pulumi-a «1|2»"), "pulumi-a 1 -> 2 at pdm.lock:3 pdm.lock:6"),
		"pylock's sources": one("pylock.prod.toml", "[[packages]]\nname = 'pulumi-a'\n«vcs = {url = 'https://git.example/a', commit-id = 'aa'}|archive = {url = 'https://x.example/a.zip', hashes = {sha256 = 'bb'}}»",
			"pulumi-a *(git https://git.example/a@aa) -> *(url https://x.example/a.zip)#bb=a.zip at pylock.prod.toml:2"),
		"Pipfile.lock's groups": one("Pipfile.lock", `{"_meta": {"sources": [{"name": "a", "url": "https://a.example"}]},
"custom": {"pulumi-a": {
"version": "==«1|2»"},
"pulumi-b": {"git": "https://git.example/b", "ref": "«aa|bb»"}}}`,
			"pulumi-a 1(https://a.example) -> 2(https://a.example) at Pipfile.lock:3",
			"pulumi-b *(git https://git.example/b@aa) -> *(git https://git.example/b@bb) at Pipfile.lock:4"),
	})
}
