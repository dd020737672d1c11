package manifest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// counted notes what a remote tree would be asked.
type counted struct {
	tree.Map
	calls int
	read  []string
}

func (c *counted) Paths(ctx context.Context) ([]string, error) {
	c.calls++
	return c.Map.Paths(ctx)
}

func (c *counted) Read(ctx context.Context, paths []string) ([]tree.File, error) {
	c.calls++
	c.read = append(c.read, paths...)
	return c.Map.Read(ctx, paths)
}

func TestIsDependencyFile(t *testing.T) {
	for want, paths := range map[bool]string{
		true: "uv.lock a/Pipfile Requirements-Dev.TXT docs/requirements.txt base.txt deps/cloud.in pylock.x.toml " +
			"requirements-dev.lock ci/environment.yaml setup.py pins/base pins.list requirements.prod prod.lock",
		false: "README.md Dockerfile .gitignore main.py LICENSE.txt docs/intro.txt MANIFEST.in CMakeLists.txt yarn.lock Cargo.toml Pulumi.prod.yaml requirements.md " +
			"node_modules/x/setup.py env/lib/site-packages/x/uv.lock x.egg-info/requires.txt",
	} {
		for path := range strings.FieldsSeq(paths) {
			if IsDependencyFile(path) != want {
				t.Errorf("IsDependencyFile(%s) is not %v", path, want)
			}
		}
	}
}

// bigLock is shaped like a real uv.lock, at about 4 KB for each package.
func bigLock(packages int) string {
	var text strings.Builder
	for i := range packages {
		fmt.Fprintf(&text, "%ssource = { registry = \"https://index.example/simple\" }\nwheels = [\n", lockOf(fmt.Sprint("package-", i, " 1.0.0")))
		for wheel := range 16 {
			fmt.Fprintf(&text, "    { url = \"https://index.example/%060d/package-1.0.0-cp312-cp312-linux.whl\", hash = \"sha256:%064d\", size = 1234 },\n", wheel, i)
		}
		text.WriteString("]\n")
	}
	return text.String()
}

// monorepo has 100 projects and 3,000 changed files, and upgrades the first projects.
func monorepo(upgraded int) (base, head tree.Map) {
	files, lock := tree.Map{}, bigLock(100)
	for i := range 100 {
		version := "5"
		if i < upgraded {
			version = "«6|7»"
		}
		files[fmt.Sprint(i, "/uv.lock")], files[fmt.Sprint(i, "/pyproject.toml")] = lockOf("pulumi-a "+version)+lock, projectOf("pulumi-a")
		for module := range 30 {
			files[fmt.Sprint(i, "/src/", module, ".py")] = "«a|b»"
		}
	}
	return scenario{both: files}.trees()
}

func TestReadsLittle(t *testing.T) {
	compare := func(baseFiles, headFiles tree.Map) (base, head *counted, result Result) {
		base, head = &counted{Map: baseFiles}, &counted{Map: headFiles}
		result, err := Compare(t.Context(), Proposal{Base: base, Head: head, Changed: changedPaths(baseFiles, headFiles), Patches: patchesOf(baseFiles, headFiles)}, byDefault{})
		must(t, err)
		return base, head, result
	}
	if base, head, _ := compare(monorepo(0)); base.calls+head.calls != 0 {
		t.Errorf("a change to code alone took %d calls", base.calls+head.calls)
	}
	if base, head, _ := compare(one("requirements.txt", "requests==«1|2»").trees()); base.calls+head.calls != 2 {
		t.Errorf("a change with no provider took %d calls", base.calls+head.calls)
	}
	base, head, result := compare(monorepo(1))
	if len(result.Moves) != 1 || base.calls+head.calls != 4 || len(base.read) != 1 || slices.Contains(head.read, "1/uv.lock") {
		t.Errorf("%d changes took %d calls, reading %q and %q", len(result.Moves), base.calls+head.calls, base.read, head.read)
	}
}

func TestLinkToAChangedFile(t *testing.T) {
	const pin = "pulumi-a==«6|7»"
	base, head := scenario{both: tree.Map{"a/requirements.txt": pin, "link/requirements.txt": pin, "a/m.py": "", "link/m.py": ""}}.trees()
	result, err := Compare(t.Context(), Proposal{Base: base, Head: head, Changed: []string{"a/requirements.txt"}}, byDefault{})
	if err != nil || len(result.Moves) != 1 || !result.Moves[0].Governs("link/m.py") {
		t.Errorf("got %q, %v", describe(result, head), err)
	}
}

func benchmarkCompare(b *testing.B, base, head tree.Map) {
	changed := changedPaths(base, head)
	b.ReportAllocs()
	for b.Loop() {
		if result, err := Compare(b.Context(), Proposal{Base: base, Head: head, Changed: changed}, byDefault{}); err != nil || len(result.Moves) != 1 {
			b.Fatal(result, err)
		}
	}
}

func BenchmarkMonorepo(b *testing.B) {
	for _, upgraded := range []int{1, 100} {
		base, head := monorepo(upgraded)
		b.Run(fmt.Sprint(upgraded, "-upgraded"), func(b *testing.B) { benchmarkCompare(b, base, head) })
	}
}

func BenchmarkLargeLock(b *testing.B) {
	base, head := one("uv.lock", lockOf("pulumi-a «6|7»")+bigLock(1500)).trees()
	b.SetBytes(int64(2 * len(head["uv.lock"])))
	benchmarkCompare(b, base, head)
}
