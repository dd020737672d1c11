package manifest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func TestUnreadableFiles(t *testing.T) {
	const name, garbled = "requirements.txt", "cannot be read: " + notARequirement
	chain := tree.Map{name: "pulumi-a==«1|2»\n-r 0.txt"}
	for i := range 30 {
		chain[fmt.Sprint(i, ".txt")] = fmt.Sprint("-r ", i+1, ".txt")
	}
	runScenarios(t, map[string]scenario{
		"a bad version":                   one(name, "\npulumi-a«==6|=7»", name+":2 cannot be read: the version of pulumi-a is neither a version nor a range"),
		"a merge conflict":                one(name, "«|<<<<<<< HEAD\n»pulumi-a==«6|7»", name+":1 "+garbled),
		"a missing sign":                  one(name, "pulumi-a«==6| 7»", name+":1 "+garbled),
		"a bad hash":                      one(name, "pulumi-a==6 «|--hash=sha256:xyz»", name+":1 cannot be read: a hash is not of the form algorithm:hexadecimal"),
		"no provider":                     one(name, "«requests|<<<<<<< HEAD»"),
		"only the old side":               one("uv.lock", "«"+lockOf("pulumi-a 6")+"|\n[[[»", "uv.lock:2 cannot be read: it is not valid TOML"),
		"mended":                          one("uv.lock", lockOf("pulumi-a 6")+"«x =|»", "uv.lock:4 could not be read before this change: it is not valid TOML"),
		"a key given twice":               one("uv.lock", lockOf("pulumi-a 6")+"«|version = '7'»", "uv.lock:4 cannot be read: a key is given twice"),
		"no version":                      one("poetry.lock", lockOf("pulumi-a «6|»"), "poetry.lock:3 cannot be read: pulumi-a is locked to no valid version"),
		"a wrong type":                    one("pyproject.toml", "[project]\ndependencies = «['pulumi-a']|{pulumi-a = '7'}»", "pyproject.toml:2 "+garbled),
		"JSON":                            one("Pipfile.lock", "{\"default\": {\n\"pulumi-a\": {\"version\": \"==6\"«|,»}}}", "Pipfile.lock:2 cannot be read: it is not valid JSON"),
		"YAML":                            one("environment.yml", "dependencies:\n- pip: [pulumi-a]«|\n\tx»", "environment.yml:3 cannot be read: it is not valid YAML"),
		"INI":                             one("setup.cfg", "[options]\ninstall_requires =\n« |»pulumi-a==«6|7»", "setup.cfg:3 cannot be read: a requirement must be indented under its option"),
		"UTF-16 unmarked":                 one(name, "«|"+strings.Join(strings.Split("pulumi-a==6", ""), "\x00")+"»", name+":1 "+garbled),
		"deep TOML":                       one("uv.lock", lockOf("pulumi-a 6")+"«|x = "+strings.Repeat("[", 200)+strings.Repeat("]", 200)+"»", "uv.lock:4 cannot be read: it nests more than 100 levels deep"),
		"deeper TOML":                     one("uv.lock", lockOf("pulumi-a 6")+"«|x = "+strings.Repeat("[", 100_000)+"»", "uv.lock:4 cannot be read: it is not valid TOML"),
		"deep JSON":                       one("Pipfile.lock", "«{}|"+strings.Repeat("[", 200)+`"pulumi-a"`+strings.Repeat("]", 200)+"»", "Pipfile.lock:1 cannot be read: it nests more than 100 levels deep"),
		"too many values":                 one("uv.lock", lockOf("pulumi-a 6")+"«|x = ["+strings.Repeat("1,", 2_100_000)+"]»", "uv.lock:0 cannot be read: it holds too many values"),
		"too many repeats":                one(name, "«|"+strings.Repeat("pulumi-a\n", 300)+"»", name+":201 cannot be read: it declares too many providers, or one too often"),
		"too large":                       one("setup.py", "'pulumi-a==«6|7»'«|"+strings.Repeat(" ", 1<<20)+"»", "setup.py:0 cannot be read: it is larger than 1 MiB"),
		"an unknown layout":               one("uv.lock", "versions.pulumi-a = '«6|7»'", "uv.lock:0 cannot be read: it lists its packages in an unknown way"),
		"a project named like a provider": one("pyproject.toml", "[project]\nname = 'pulumi-infra'«|\n[»"),
		"another tool's file":             one("environment.yaml", "image: pulumi-operator:«1|2»\n---\n{{ template }}"),
		"multiplying aliases": one("environment.yml", "«|a: &a "+strings.Repeat("x", 1<<19)+"\ndependencies: [{pip: [pulumi-a"+strings.Repeat(", *a", 100)+"]}]»",
			"environment.yml:1 cannot be read: it holds too many values"),
		"unchanged": {
			both: tree.Map{"old/uv.lock": "pulumi-a [", name: "pulumi-a==«6|7»"}, want: []string{"pulumi-a 6 -> 7 at requirements.txt:1"},
		},
		"a broken file hides what it included": {
			both: tree.Map{name: "-r «base|other».txt«|\n!!»", "base.txt": "pulumi-a==6"}, want: []string{name + ":2 " + garbled},
		},
		"a broken file is newly included": {
			both: tree.Map{name: "«|-r base.txt»", "base.txt": "pulumi-a 6"}, want: []string{"base.txt:1 " + garbled},
		},
		"a missing include":               one(name, "pulumi-a\n«|-r ../../outside.txt»", name+":2 includes a file that is not in the repository"),
		"a remote include":                one(name, "pulumi-a\n-c https://x.example/«1|2».txt", name+":2 includes a file that is not in the repository"),
		"an include that was never there": one(name, "pulumi-a==«6|7»\n-r local.txt", "pulumi-a 6 -> 7 at requirements.txt:1"),
		"a missing include, no provider":  one(name, "«|-r none.txt»"),
		"a cycle": {
			both: tree.Map{name: "-r b.txt\npulumi-a==«6|7»", "b.txt": "\n-r requirements.txt"},
			want: []string{"pulumi-a 6 -> 7 at requirements.txt:2", name + ":1 this include leads back to itself"},
		},
		"a cycle, no provider": one(name, "«|-r requirements.txt»"),
		"a long chain":         {both: chain, want: []string{"pulumi-a 1 -> 2 at requirements.txt:1", "19.txt:1 includes are nested more than 20 deep"}},
	})
}

// oversized is a tree in which an empty file stands for one that is too large.
type oversized struct{ tree.Map }

func (o oversized) Read(ctx context.Context, paths []string) ([]tree.File, error) {
	files, err := o.Map.Read(ctx, paths)
	for i := range files {
		if files[i].Err == nil && len(files[i].Data) == 0 {
			files[i].Err = tree.ErrTooLarge
		}
	}
	return files, err
}

func TestOversizedFile(t *testing.T) {
	for requirement, want := range map[string]int{"pulumi-a": 1, "requests": 0} {
		files := oversized{tree.Map{"uv.lock": "", "data.txt": "", "pyproject.toml": projectOf(requirement)}}
		result, err := Compare(t.Context(), Proposal{Base: files, Head: files, Changed: []string{"uv.lock", "data.txt"}}, byDefault{})
		if err != nil || len(result.Problems) != want {
			t.Errorf("%s: got %v, %v", requirement, result, err)
		}
	}
}

func TestDenseIncludesAreRefused(t *testing.T) {
	var all strings.Builder
	for i := range 300 {
		fmt.Fprintf(&all, "-r ../%d/requirements.txt\n", i)
	}
	head := tree.Map{}
	for i := range 300 {
		head[fmt.Sprint(i, "/requirements.txt")] = all.String() + "pulumi-a"
	}
	if result := compareMaps(t, tree.Map{}, head); len(result.Problems) != 1 || result.Moves != nil {
		t.Errorf("got %d problems and %d changes", len(result.Problems), len(result.Moves))
	}
}

func TestCrowdsOfRivalsAreRefused(t *testing.T) {
	files := tree.Map{}
	for i := range 2000 {
		files[fmt.Sprint("requirements-", i, ".txt")] = fmt.Sprint("pulumi-a", []string{"==1.", ">=«2|3»."}[i%2], i)
	}
	base, head := scenario{both: files}.trees()
	if result := compareMaps(t, base, head); len(result.Problems) != 1 || result.Moves != nil {
		t.Errorf("got %d problems and %d changes", len(result.Problems), len(result.Moves))
	}
}

func TestLargeWorkspaceIsCompared(t *testing.T) {
	var ranges, pins []string
	for i := range 30 {
		ranges, pins = append(ranges, fmt.Sprint("pulumi-", i, ">=«1|2»")), append(pins, fmt.Sprint("pulumi-", i, " «1|2»"))
	}
	files := tree.Map{"pyproject.toml": "tool.uv.workspace.members = ['*']", "uv.lock": lockOf(pins...)}
	for i := range 300 {
		files[fmt.Sprint(i, "/pyproject.toml")] = projectOf(strings.Join(ranges, `", "`))
	}
	base, head := scenario{both: files}.trees()
	if result := compareMaps(t, base, head); len(result.Moves) != 30 || result.Problems != nil {
		t.Errorf("got %d changes and %v", len(result.Moves), result.Problems)
	}
}

func TestSecretsStayInTheFile(t *testing.T) {
	for _, address := range []string{
		"https://SECRET@x.example/simple", "https://user:SECRET@x.example", "https://${SECRET}:p@x.example", "https://u:SECRET@SECRET@x.example/a",
		"https://u:SECRET/SECRET@x.example/a", "https://u:1/SECRET@x.example", "https://u:SECRET#?;SECRET@x.example/a", "https://x.example/a?token=SECRET",
		"https://x.example/a#SECRET", "u:SECRET@x.example/a", "https://a@b.example:SECRET/SECRET@x.example/",
	} {
		for name, text := range map[string]string{
			"a/requirements.txt": "-i URL\n--extra-index-url URL\n-f URL\n-r URL\npulumi-a\npulumi-b @ URL\npulumi-c @ git+URL",
			"b/requirements.txt": "pulumi-a==URL", "c/requirements.txt": "pulumi-a==1 --hash=URL", "d/uv.lock": "pulumi-a = URL",
			"environment.yml": "dependencies: [pip: [pulumi-a, *URL]]",
			"uv.lock":         lockOf("pulumi-a 1") + "source.registry = 'URL'\nsdist = {url = 'URL', hash = 'sha256:aa'}\n" + lockOf("pulumi-b 1") + "source.git = 'URL'",
			"poetry.lock":     lockOf("pulumi-a 1") + "source = {type = 'legacy', url = 'URL'}",
			"pylock.toml":     "packages = [{name = 'pulumi-a', version = '1', index = 'URL'}, {name = 'pulumi-b', vcs.url = 'URL'}]",
			"Pipfile":         "source = [{url = 'URL'}]\npackages = {pulumi-a = '*', pulumi-b.index = 'URL', pulumi-c.file = 'URL'}",
			"pyproject.toml":  projectOf("pulumi-a") + "[tool]\nuv.index = [{url = 'URL'}]\npdm.source = [{url = 'URL'}]\npoetry.source = [{url = 'URL'}]",
		} {
			head := tree.Map{name: strings.ReplaceAll(text, "URL", address)}
			if said := fmt.Sprint(describe(compareMaps(t, tree.Map{}, head), nil)); said == "[]" || strings.Contains(said, "SECRET") {
				t.Errorf("%s with %s: %s", name, address, said)
			}
		}
	}
	for _, harmless := range []string{"https://x.example:8443/feed@Local/simple", "http://localhost:80/a@v1", "http://[::1]:80/a@v1"} {
		if got := stripSecrets(harmless); got != harmless {
			t.Errorf("%s became %s", harmless, got)
		}
	}
}
