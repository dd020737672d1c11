package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func TestResolveVersions(t *testing.T) {
	listed := strings.Fields("7.5.0 0.1.0 6.0.0 6.9.0 6.83.0 7.0.0a1 7.0.0 8.0.0a1 8.0.0a2 not-a-version")
	const template = ">=6.0.0,<7.0.0"
	for name, c := range map[string]struct{ old, new, want string }{
		"Dependabot increase":            {template, ">=7.5.0,<8.0.0", "6.83.0 7.5.0 inferred"},
		"Dependabot increase, in range":  {template, ">=6.83.0,<7.0.0", "6.0.0 6.83.0 inferred"},
		"Dependabot widen":               {template, ">=6.0.0,<8.0.0", "6.83.0 7.5.0 inferred"},
		"Renovate replace":               {template, ">=7.5.0,<7.6.0", "6.83.0 7.5.0 inferred"},
		"Renovate replace, short":        {">=6,<7", ">=7,<8", "6.83.0 7.5.0 inferred"},
		"Renovate widen":                 {template, ">=6.0.0,<7.6.0", "6.83.0 7.5.0 inferred"},
		"Renovate bump":                  {template, ">=7.5.0,<7.5.1", "6.83.0 7.5.0 inferred"},
		"a raised floor":                 {">=6", ">=7", "6.0.0 7.0.0 inferred"},
		"a floor that is no release":     {">6.0.0", ">=6.10", "6.9.0 6.83.0 inferred"},
		"a first floor":                  {"", ">=7", "7.5.0 7.5.0 inferred"},
		"a floor of zero":                {">=0.0", ">=7", "7.5.0 7.5.0 inferred"},
		"a cap above every release":      {">=6", ">=6,<9", "7.5.0 7.5.0 inferred"},
		"a cap":                          {"", "<7", "7.5.0 6.83.0 inferred"},
		"an exclusion":                   {"~=6.0", "~=6.0,!=6.83.*", "6.83.0 6.9.0 inferred"},
		"to a pin":                       {template, "==7.0", "6.83.0 7.0 inferred"},
		"to a pin at the top":            {">=6", "==7.5.0", "6.0.0 7.5.0 inferred"},
		"a loosened pin":                 {"==7.5.0", ">=6", "7.5.0 7.5.0 inferred"},
		"only pre-releases":              {"==7.5.0", ">=8.0.0a1", "7.5.0 8.0.0a2 inferred"},
		"pins":                           {"==1", "==2", "1 2"},
		"a range that allows no release": {template, ">=9", "6.83.0  inferred"},
		"old releases that are gone":     {">=4,<5", template, " 6.83.0 inferred"},
	} {
		base, head := tree.Map{"requirements.txt": "pulumi-aws" + c.old}, tree.Map{"requirements.txt": "pulumi-aws" + c.new}
		if got := settled(t, base, head, listed); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}

	base := tree.Map{"pyproject.toml": projectOf("pulumi-aws>=6")}
	if got := settled(t, base, tree.Map{"uv.lock": lockOf("pulumi-aws 7.5.0")}, listed); got != "7.5.0 7.5.0 inferred" {
		t.Errorf("a first lock: got %q", got)
	}
	if got := settled(t, tree.Map{}, base, listed); got != " 7.5.0 inferred" {
		t.Errorf("an added range: got %q", got)
	}
}

func settled(t *testing.T, base, head tree.Map, listed []string) string {
	t.Helper()
	changes := compareMaps(t, base, head).Moves
	if len(changes) != 1 {
		return fmt.Sprint(len(changes), " changes")
	}
	versions := changes[0].ResolveVersions(listed, listed)
	return versions.Old + " " + versions.New + map[bool]string{true: " inferred"}[versions.Inferred]
}
