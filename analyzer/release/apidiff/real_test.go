package apidiff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

type upgrade struct{ name, old, new string }

func (u upgrade) String() string { return u.name + "_" + u.old + "_" + u.new }

func (u upgrade) files(tb testing.TB) (oldFile, newFile string) {
	tb.Helper()
	return releasetest.Real(tb, u.name, u.old), releasetest.Real(tb, u.name, u.new)
}

func (u upgrade) compare(tb testing.TB) release.Result {
	tb.Helper()
	oldFile, newFile := u.files(tb)
	return compareFiles(tb, oldFile, newFile)
}

func compareFiles(tb testing.TB, oldFile, newFile string) release.Result {
	tb.Helper()
	result, err := release.Compare(tb.Context(), wheeltest.Open(tb, oldFile), wheeltest.Open(tb, newFile))
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func atLevel(findings []report.Finding, levels ...report.Level) (symbols []string) {
	for _, finding := range findings {
		if slices.Contains(levels, finding.Level) {
			symbols = append(symbols, finding.Symbol)
		}
	}
	return symbols
}

func wantSame(t *testing.T, what string, want, got []string) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestGeneratorChangesBreakNothing(t *testing.T) {
	for _, row := range table(t, "testdata/generator.txt") {
		pair := upgrade{row[0], row[1], row[2]}
		t.Run(pair.String(), func(t *testing.T) {
			findings := slices.DeleteFunc(pair.compare(t).Findings, func(f report.Finding) bool {
				// One generator did break every get. Package coreuse's oracle holds those findings to Python.
				return f.Rule == "get-fails" || (f.Level == report.Warning && strings.HasPrefix(string(f.Rule), "dependency-"))
			})
			wantSame(t, "findings above note", row[3:], atLevel(findings, report.Critical, report.Breaking, report.Warning))
		})
	}
}

func TestReleasesBrokenInThemselves(t *testing.T) {
	for pair, want := range map[upgrade]string{
		{"pulumi-vault", "5.6.0", "5.7.0"}:      "pulumi_vault/provider.py",
		{"pulumi-postgresql", "2.2.1", "2.2.2"}: "pulumi_postgresql/role.py",
		{"pulumi-command", "0.10.0", "0.11.0"}:  "pulumi_command/local/command.py",
	} {
		t.Run(pair.String(), func(t *testing.T) {
			findings := pair.compare(t).Findings
			wantSame(t, "critical findings", []string{want}, atLevel(findings, report.Critical))
			for _, finding := range findings {
				if finding.Level == report.Breaking && finding.Origin.Path == want {
					t.Errorf("the broken file also gave %s %s", finding.Rule, finding.Symbol)
				}
			}
			back := upgrade{pair.name, pair.new, pair.old}
			wantSame(t, "critical findings on the way back", nil, atLevel(back.compare(t).Findings, report.Critical))
		})
	}
}

func TestNestedTypesAreGroupedByTheirResource(t *testing.T) {
	groups := map[string]string{}
	for _, finding := range (upgrade{"pulumi-linode", "5.2.0", "5.4.0"}).compare(t).Findings {
		groups[finding.Symbol] = finding.Group
	}
	for symbol, want := range map[string]string{
		"User.placement_group_grants":                           "User",
		"UserGlobalGrantsArgs.add_placement_groups":             "User",
		"GetUsersUserGlobalGrantArgs.add_placement_groups":      "get_users",
		"outputs.GetUserGlobalGrantResult.add_placement_groups": "get_user",
	} {
		if groups[symbol] != want {
			t.Errorf("%s is grouped under %q, want %q", symbol, groups[symbol], want)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, pair := range []upgrade{{"pulumi-linode", "5.1.0", "5.1.1"}, {"pulumi-cloudflare", "5.49.1", "6.0.0"}} {
		b.Run(pair.String(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				pair.compare(b)
			}
		})
	}
}
