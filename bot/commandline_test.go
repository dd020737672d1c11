package bot_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// BenchmarkCommandLine times the real binary from an index on loopback, with
// nothing cached. It stands here to share the bot's repositories.
func BenchmarkCommandLine(b *testing.B) {
	for _, upgrade := range []struct {
		name, old, next string
		code            files
	}{
		{"pulumi-linode", "5.3.0", "5.4.0", files{"users.py": "import pulumi_linode\npulumi_linode.User('a', placement_group_grants=[])\n"}},
		{"pulumi-gcp", "8.41.1", "9.0.0", gcpRepository()},
	} {
		b.Run(upgrade.name, func(b *testing.B) {
			clone := gitClone{newWorld(b, githubtest.Options{}), b.TempDir()}
			for _, version := range []string{upgrade.old, upgrade.next} {
				clone.must(clone.index.Add(releasetest.Listed{Path: releasetest.Real(b, upgrade.name, version)}))
			}
			clone.git("init", "--initial-branch=main")
			clone.commit(upgrade.code)
			clone.commit(hundredProjects(upgrade.name, upgrade.old))
			clone.git("switch", "--create", "upgrade")
			clone.commit(hundredProjects(upgrade.name, upgrade.next))

			diff := fmt.Sprint("diff ", upgrade.name, " ", upgrade.old, " ", upgrade.next)
			for _, format := range []string{"text", "markdown", "json", "html", "patch"} {
				clone.benchmark(b, format, diff+" --format "+format, 0)
			}
			clone.benchmark(b, "code", diff+" --code .", 1)
			clone.benchmark(b, "check", "check --base main", 1)
		})
	}
}

// hundredProjects pins a package at the root, and again in each project.
func hundredProjects(name, version string) files {
	pinned := name + "==" + version + "\n"
	all := files{"requirements.txt": pinned}
	for i := range 100 {
		dir := fmt.Sprintf("projects/p%d/", i)
		all[dir+"requirements.txt"] = pinned + fmt.Sprintf("library%d\n", i)
		all[dir+"Pulumi.yaml"] = "name: project\nruntime: python\n"
		all[dir+"__main__.py"] = "import " + strings.ReplaceAll(name, "-", "_") + "\n"
	}
	return all
}

func (c gitClone) benchmark(b *testing.B, name, arguments string, wantStatus int) {
	binary, err := buildBinary()
	c.must(err)
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			command := c.command(binary, append(strings.Fields(arguments), "--index-url", c.index.URL, "--data-dir", b.TempDir())...)
			if err := command.Run(); command.ProcessState.ExitCode() != wantStatus {
				b.Fatalf("%s: %v", arguments, err)
			}
		}
	})
}
