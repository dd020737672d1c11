package action_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	// The steps build this. Importing it keeps `go test` from reusing a result after it changes.
	_ "github.com/wheelwatch/wheelwatch/bot/action"
)

// This file stands in for GitHub's runner, as far as action.yml needs one. It
// runs each shell step as written, and imitates actions/cache and actions/setup-go.

type definition struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

type step struct {
	Name, ID, If, Uses, Run string
	Directory               string `yaml:"working-directory"`
	With, Env               map[string]string
}

// cache holds a copy of each saved folder, in the order of saving.
type cache struct {
	dir  string
	keys []string
}

// job is one run of the action.
type job struct {
	t         *testing.T
	workspace string
	cache     *cache
	variables map[string]string
	// contexts holds what expressions can name, such as "inputs.comment".
	contexts map[string]string

	status       int
	log, summary string
	ran          []string
	outputs      map[string]string
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func (j *job) run(inputs map[string]string) *job {
	var action definition
	check(yaml.Unmarshal([]byte(read("action.yml")), &action))
	_ = read("steps") // as for the import above
	for name, input := range action.Inputs {
		j.contexts["inputs."+name] = j.expand(input.Default)
	}
	for name, value := range inputs {
		if _, isKnown := action.Inputs[name]; !isKnown {
			j.t.Fatalf("the action has no input %s", name)
		}
		j.contexts["inputs."+name] = value
	}
	temp := j.t.TempDir()
	maps.Copy(j.variables, map[string]string{
		"RUNNER_TEMP": temp, "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64", "GITHUB_ACTION_PATH": must(os.Getwd()),
		"GITHUB_PATH": filepath.Join(temp, "path"), "GITHUB_OUTPUT": filepath.Join(temp, "output"),
		"GITHUB_STEP_SUMMARY": filepath.Join(temp, "summary"),
	})
	check(os.WriteFile(j.variables["GITHUB_STEP_SUMMARY"], nil, 0o600))

	for _, s := range action.Runs.Steps {
		condition := strings.TrimSuffix(strings.TrimPrefix(s.If, "${{"), "}}")
		isStopped := j.status != 0 && !strings.Contains(condition, "!cancelled()")
		if isStopped || (condition != "" && j.evaluate(condition) != "true") {
			continue
		}
		j.ran = append(j.ran, s.Name)
		perform := j.runShell
		if s.Uses != "" {
			perform = j.imitate
		}
		for name, value := range perform(s) {
			j.contexts["steps."+s.ID+".outputs."+name] = value
		}
	}
	j.summary, j.outputs = read(j.variables["GITHUB_STEP_SUMMARY"]), map[string]string{}
	for name, output := range action.Outputs {
		j.outputs[name] = j.expand(output.Value)
	}
	return j
}

func (j *job) runShell(s step) map[string]string {
	check(os.WriteFile(j.variables["GITHUB_OUTPUT"], nil, 0o600))
	command := exec.CommandContext(j.t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
	command.Dir, command.Env = filepath.Join(j.workspace, j.expand(s.Directory)), os.Environ()
	for name, value := range j.variables {
		command.Env = append(command.Env, name+"="+value)
	}
	for name, value := range s.Env {
		command.Env = append(command.Env, name+"="+j.expand(value))
	}
	printed, err := command.CombinedOutput()
	j.log += string(printed)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		j.status = exit.ExitCode()
	} else {
		check(err)
	}
	outputs := map[string]string{}
	for line := range strings.Lines(read(j.variables["GITHUB_OUTPUT"])) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		outputs[name] = value
	}
	return outputs
}

func (j *job) imitate(s step) map[string]string {
	folder, key := j.expand(s.With["path"]), j.expand(s.With["key"])
	switch name, _, _ := strings.Cut(s.Uses, "@"); name {
	case "actions/setup-go":
		if version := j.expand(s.With["go-version"]); !regexp.MustCompile(`^~1\.\d+\.\d+$`).MatchString(version) {
			j.t.Errorf("the action asks for Go %q", version)
		}
	case "actions/cache/save":
		copyFolder(folder, filepath.Join(j.cache.dir, key))
		j.cache.keys = append(j.cache.keys, key)
	case "actions/cache/restore":
		for _, saved := range slices.Backward(j.cache.keys) {
			if strings.HasPrefix(saved, key) {
				copyFolder(filepath.Join(j.cache.dir, saved), folder)
				return map[string]string{"cache-hit": strconv.FormatBool(saved == key), "cache-matched-key": saved}
			}
		}
	default:
		j.t.Fatalf("no stand-in for %s", name)
	}
	return nil
}

// copyFolder keeps the files' times, as the cache's tar does. A binary with another
// time counts as another build, whose comparisons are not reused.
func copyFolder(from, to string) {
	check(os.MkdirAll(filepath.Dir(to), 0o700))
	must(exec.Command("cp", "-Rp", from, to).Output())
}

var expression = regexp.MustCompile(`\$\{\{(.*?)\}\}`)

func (j *job) expand(text string) string {
	return expression.ReplaceAllStringFunc(text, func(found string) string { return j.evaluate(found[3 : len(found)-2]) })
}

// evaluate knows the operators of action.yml, loosest first, and no brackets.
func (j *job) evaluate(text string) string {
	for _, operator := range []string{"||", "&&", "==", "!="} {
		left, right, found := strings.Cut(text, operator)
		if !found {
			continue
		}
		left, right = j.evaluate(left), j.evaluate(right)
		switch {
		case operator == "==" || operator == "!=":
			return strconv.FormatBool(strings.EqualFold(left, right) == (operator == "=="))
		case operator == "&&":
			return strconv.FormatBool(left == "true" && right == "true")
		case left != "":
			return left
		default:
			return right
		}
	}
	switch text = strings.TrimSpace(text); {
	case text == "!cancelled()":
		return "true"
	case strings.HasPrefix(text, "'"):
		return strings.Trim(text, "'")
	case strings.ContainsAny(text, "!() "):
		j.t.Fatalf("cannot evaluate %s", text)
	}
	return j.contexts[text]
}
