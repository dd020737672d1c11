package action_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

var (
	yamlBlock = regexp.MustCompile("(?s)```ya?ml\n(.*?)```")
	ownAction = regexp.MustCompile(`wheelwatch/wheelwatch/deploy/action@\S+`)
)

// documented returns the action, and each workflow and GitLab pipeline of the README and the docs.
func documented() githubtest.Files {
	files := githubtest.Files{"deploy/action/action.yml": read("action.yml")}
	for _, page := range append(must(filepath.Glob("../../docs/*.md")), "../../README.md") {
		for i, block := range yamlBlock.FindAllStringSubmatch(read(page), -1) {
			name := fmt.Sprintf("%s-%d.yml", filepath.Base(page), i+1)
			if strings.Contains(block[1], "\njobs:") {
				files[".github/workflows/"+name] = block[1]
			} else if strings.Contains(block[1], ".gitlab-ci.yml") {
				files["gitlab/"+name] = block[1]
			}
		}
	}
	return files
}

func TestValidatorsAcceptTheActionAndTheDocumentedWorkflows(t *testing.T) {
	const workflows = ".github/workflows/*"
	for _, test := range []struct {
		command, files string
		// The validator must refuse the files once good is replaced with bad.
		good, bad string
	}{
		{"actionlint", workflows, "check: false", "checks: false"},
		{"zizmor --offline --strict-collection", workflows, "persist-credentials: false", "clean: true"},
		{"zizmor --offline --strict-collection", "deploy/action/*", `steps" check`, `steps" ${{ inputs.comment }}`},
		{"check-jsonschema --builtin-schema vendor.github-workflows", workflows, "runs-on", "run-on"},
		{"check-jsonschema --builtin-schema vendor.github-actions", "deploy/action/*", "shell: bash", "shel: bash"},
		{"check-jsonschema --builtin-schema vendor.gitlab-ci", "gitlab/*", "codequality", "quality"},
	} {
		words := strings.Fields(test.command)
		t.Run(words[0]+" "+test.files, func(t *testing.T) {
			t.Parallel()
			tool := releasetest.Tool(t, "workflow-validators/bin/"+words[0])
			validate := func(edits ...string) ([]byte, error) {
				dir, files := t.TempDir(), documented()
				for name, text := range files {
					if words[0] == "actionlint" { // which checks the inputs and outputs of an action only if it is local
						text = ownAction.ReplaceAllString(text, "./deploy/action")
					}
					files[name] = strings.NewReplacer(edits...).Replace(text)
				}
				check(files.WriteInto(dir))
				git(dir, "init", "-q")
				paths := must(filepath.Glob(filepath.Join(dir, test.files)))
				if len(paths) == 0 {
					t.Fatal("nothing to validate")
				}
				command := exec.Command(tool, append(words[1:], paths...)...)
				command.Dir = dir
				return command.CombinedOutput()
			}
			if output, err := validate(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
			if _, err := validate(test.good, test.bad); err == nil {
				t.Errorf("the validator accepts %s", test.bad)
			}
		})
	}
}
