// Package deploy_test runs a validator on each file, since no test can deploy them.
package deploy_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

// The validator is newer than Ubuntu 22.04's systemd 249, which does not know %d.
func TestTheUnitUsesOnlySpecifiersThatSystemd249Knows(t *testing.T) {
	unit, err := os.ReadFile("wheelwatch.service")
	if err != nil {
		t.Fatal(err)
	}
	for _, specifier := range regexp.MustCompile(`%.`).FindAllString(string(unit), -1) {
		if specifier != "%S" {
			t.Errorf("check that systemd 249 has %s, and then allow it here", specifier)
		}
	}
}

func TestFilesAreValid(t *testing.T) {
	for _, test := range []struct {
		file, command string
		// The validator must refuse the file once good is replaced with bad.
		good, bad string
	}{
		{"Dockerfile", "dockerfile-utils lint Dockerfile", "EXPOSE", "EXPORT"},
		{"compose.yaml", "docker-compose config --quiet", "read_only", "readonly"},
		{"compose.postgres.yaml", "docker-compose -f compose.yaml -f compose.postgres.yaml config --quiet", "healthcheck", "health"},
		{"kubernetes.yaml", "kubernetes-validate --strict kubernetes.yaml", "runAsNonRoot", "nonRoot"},
		{"wheelwatch.service", "systemd-analyze verify --recursive-errors=no ./wheelwatch.service", "ProtectHome", "ProtectHouse"},
	} {
		t.Run(test.file, func(t *testing.T) {
			words := strings.Fields(test.command)
			tool := releasetest.Tool(t, "deploy-validators/bin/"+words[0])
			validate := func(edits ...string) ([]byte, error) {
				dir := t.TempDir()
				if err := os.CopyFS(dir, os.DirFS(".")); err != nil {
					t.Fatal(err)
				}
				text, err := os.ReadFile(test.file)
				if err != nil {
					t.Fatal(err)
				}
				// systemd wants the unit's program to exist.
				edited := strings.NewReplacer(append(edits, "/usr/local/bin/wheelwatch", "/bin/true")...).Replace(string(text))
				if err := os.WriteFile(filepath.Join(dir, test.file), []byte(edited), 0o600); err != nil {
					t.Fatal(err)
				}
				command := exec.Command(tool, words[1:]...)
				command.Dir, command.Env = dir, append(os.Environ(), "DATA_OWNER=1000", "POSTGRES_PASSWORD=secret")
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
