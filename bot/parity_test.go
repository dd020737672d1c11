package bot_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// monorepo has 100 projects that declare the provider in three ways. Half of
// them use what the breaking releases remove.
func monorepo() files {
	all := files{
		".github/wheelwatch.yml": "paths:\n  ignore: [projects/p010]\n",
		".gitattributes":         "projects/p02* export-ignore\n",
		"shared/pins.txt":        pin(current)["requirements.txt"],
	}
	for i := range 100 {
		dir := fmt.Sprintf("projects/p%03d/", i)
		all[dir+"Pulumi.yaml"] = fmt.Sprintf("name: p%d\nruntime: python\n", i)
		all[dir+"__main__.py"] = []string{usesTopic, usesQueue}[i%2] + "# " + dir + "\n"
		switch i % 5 {
		case 3:
			all[dir+"requirements.txt"] = "-r ../../shared/pins.txt\n"
		case 4:
			all[dir+"requirements.txt"] = githubtest.Symlink("../../shared/pins.txt")
		default:
			all[dir+"pyproject.toml"] = pyproject(i, current)
		}
	}
	return all
}

func pyproject(project int, version string) string {
	return fmt.Sprintf("[project]\nname = \"p%d\"\nversion = \"1\"\ndependencies = [\"pulumi-demo==%s\"]\n", project, version)
}

func TestTheBotAndCheckAgreeOnAMonorepo(t *testing.T) {
	changes := files{"shared/pins.txt": pin(alsoBreaking)["requirements.txt"]}
	for i := 0; i < 100; i += 5 {
		changes[fmt.Sprintf("projects/p%03d/pyproject.toml", i)] = pyproject(i, breaking)
	}
	found := agreedReport(t, monorepo(), changes)
	// Of the ten even projects that upgrade by themselves, one is ignored.
	if diff := cmp.Diff(map[string]int{breaking: 9, alsoBreaking: 20}, usesByVersion(found)); diff != "" {
		t.Error(diff)
	}
}

func TestTheBotAndCheckAgreeOn3000ChangedFiles(t *testing.T) {
	before := files{"zone/requirements.txt": pin(current)["requirements.txt"], "zone/__main__.py": usesTopic, "zone/moved.py": usesTopic + "# moved\n"}
	changes := files{
		"zone/requirements.txt": pin(breaking)["requirements.txt"], "zone/moved.py": githubtest.Deleted, "zone/renamed.py": before["zone/moved.py"],
		"zone/quiet.py": "import pulumi_demo\n\npulumi_demo.get_topic()  # wheelwatch: ignore\n",
	}
	// These sort first, so the upgrade is past the end of both of GitHub's lists.
	for i := range 3000 {
		path := fmt.Sprintf("app/part%d/module%d.py", i/100, i)
		before[path], changes[path] = fmt.Sprint("value = ", i), fmt.Sprint("value = -", i)
	}
	found := agreedReport(t, before, changes)
	if diff := cmp.Diff(map[string]int{breaking: 3}, usesByVersion(found)); diff != "" {
		t.Error(diff)
	}
}

func usesByVersion(found *report.Report) map[string]int {
	uses := map[string]int{}
	for _, upgrade := range found.Upgrades {
		for _, finding := range upgrade.Findings {
			uses[upgrade.New] += len(finding.Uses)
		}
	}
	return uses
}

// agreedReport gives one change to the bot, and to `wheelwatch check` in a real
// git repository. On both, the base branch has moved on since.
func agreedReport(t *testing.T, before, changes files) *report.Report {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		releasetest.Missing(t, "git")
	}
	later := files{"later/requirements.txt": pin(suspicious)["requirements.txt"]}
	w := newWorld(t, githubtest.Options{})
	reports := w.recordReports()
	w.start()
	repo := w.installation.CreateRepo("large", before)
	var pull *githubtest.Pull
	w.deliver(w.github.Hold(func() {
		pull = repo.OpenPull(changes)
		repo.Commit(githubtest.DefaultBranch, later)
	})...)
	w.expect(pull, "failure", "__main__.py#L3")

	clone := gitClone{w, t.TempDir()}
	clone.git("init", "--initial-branch=main")
	clone.commit(before)
	clone.git("branch", "upgrade")
	clone.commit(later)
	clone.git("switch", "upgrade")
	clone.commit(changes)

	fromBot, err := json.Marshal(reports.last.Load())
	w.must(err)
	var got, want any
	w.must(json.Unmarshal(fromBot, &got))
	w.must(json.Unmarshal(clone.check(), &want))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-check +bot:\n%s", diff)
	}
	return reports.last.Load()
}

type gitClone struct {
	*world
	dir string
}

func (c gitClone) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = c.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
	command.Stderr = &c.log
	return command
}

func (c gitClone) git(args ...string) {
	c.Helper()
	c.must(c.command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@git.example", "-c", "gc.auto=0"}, args...)...).Run())
}

func (c gitClone) commit(changes files) {
	c.Helper()
	c.must(changes.WriteInto(c.dir))
	c.git("add", "--all")
	c.git("commit", "--quiet", "--message", "Change files")
}

// check returns the JSON of `wheelwatch check`, with a cache of its own.
func (c gitClone) check() []byte {
	c.Helper()
	binary, err := buildBinary()
	c.must(err)
	command := c.command(binary, "check", "--base", "main", "--format", "json", "--index-url", c.index.URL, "--data-dir", filepath.Join(c.TempDir(), "data"))
	output, err := command.Output()
	if command.ProcessState.ExitCode() != 1 {
		c.Fatalf("check should fail the change: %v\n%s", err, output)
	}
	return output
}
