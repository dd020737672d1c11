package notes

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func matchText(body string) []report.ReleaseNote {
	names := terraformNames{
		resources:   map[string][]string{"demo_db": {"demo:sql/instance:Instance"}, "demo_vm": {"demo:compute/instance:Instance"}},
		dataSources: map[string][]string{"demo_db": {"demo:sql/getInstance:getInstance"}},
	}
	upgrade := Upgrade{
		Used: []report.UsedSymbol{
			{Symbol: "Domain", Token: "demo:index/domain:Domain"},
			{Symbol: "Provider", Token: "pulumi:providers:demo"},
			{Symbol: "helm.v3.Release", Token: "demo:helm.sh/v3:Release"},
			{Symbol: "sql.Instance", Token: "demo:sql/instance:Instance"},
			{Symbol: "sql.get_instance", Token: "demo:sql/getInstance:getInstance"},
		},
		Findings: []report.Finding{
			{Symbol: "sql.Instance.size", Group: "sql.Instance", Change: &report.Change{Kind: report.Gone}},
			{Symbol: "sql.InstanceDiskArgs.zones", Group: "sql.Instance", Change: &report.Change{Kind: report.NowDeprecated}},
		},
	}
	return match(parseChangelog("## 1.0.0\n"+body, repository{"acme", "terraform-provider-demo"}, ""), names, upgrade)
}

func TestWhatANoteIsAbout(t *testing.T) {
	for text, want := range map[string]string{
		"resource/demo_db: grows":                                 "sql.Instance",
		"data-source/demo_db: grows":                              "sql.get_instance",
		"Data Source: `demo_db` - grows":                          "sql.get_instance",
		"`demo_vm`, `demo_db` - grow":                             "sql.Instance",
		"sql: changed `tier` in `demo_db`":                        "sql.Instance",
		"sql: changed `demo_db.tier`":                             "sql.Instance",
		"sql: changed the `demo_db` datasource":                   "sql.get_instance",
		"changed the `demo_db` resource and data source":          "sql.Instance sql.get_instance",
		"resource/demo_vm: can no longer hold a `demo_db`":        "",
		"compute: dropped `demo_vm`. Use `demo_db` now":           "",
		"the `demo_db` datasource has all labels of the resource": "sql.get_instance",
		"provider: `retry_mode` is stricter":                      "Provider",
		"provider: `demo_tape` was removed":                       "",
		"resource/demo_db_user: grows":                            "",
		"resource/demo_domain: is not in the table":               "Domain",
		"dns: `root_domain` is required":                          "",
		"resource/demo_vm: `kind` cannot be `Domain`":             "",
		"`Domain` waits":                                          "Domain",
		"Domain names are checked":                                "",
		"demo:helm.sh/v3:Release waits":                           "helm.v3.Release",
		"`demo.helm.v3.Release.timeout` is longer":                "helm.v3.Release",
		"helm.v4.Release waits":                                   "",
		"`sql.getInstance` waits":                                 "sql.get_instance",
		// The comparison has found that size is gone and zones deprecated, and knows who passes them.
		"resource/demo_db: deprecated `disk.zone`":                "",
		"resource/demo_db: deprecated `disk.tier`":                "sql.Instance",
		"resource/demo_db: `size` has been removed":               "",
		"resource/demo_db: `tier` has been removed":               "sql.Instance",
		"sql: migrated `demo_db` to the plugin framework":         "",
		"resource/demo_db: removed the default of `backups.size`": "sql.Instance",
	} {
		var got []string
		for _, n := range matchText("BREAKING CHANGES:\n* " + text) {
			got = append(got, n.Symbol)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestWhichNotesWarn(t *testing.T) {
	for body, want := range map[string]string{
		"OTHER BREAKING CHANGES:\n* demo_db a":                       "breaking: demo_db a",
		"**Notes**\n\ndemo_db a\nb":                                  "note: demo_db a b",
		"### Deprecated\n- demo_db [a](https://a.example) [GH-1]":    "deprecation: demo_db a",
		"### Breaking changes\n#### SQL\n- demo_db\n  - a\n- b":      "breaking: demo_db a",
		"NOTES:\n  * a\n  * demo_db b":                               "note: demo_db b",
		"### Changed\n- **Breaking:** demo_db a":                     "breaking: Breaking: demo_db a",
		"BREAKING CHANGES:\n* a\n\nBUG FIXES:\n* demo_db a":          "",
		"BREAKING CHANGES:\n* a\n\nOTHER:\n* demo_db a":              "",
		"### Non-breaking changes\n* demo_db a":                      "",
		"FEATURES:\n* demo_db stops breaking":                        "",
		"NOTES:\n```\ndemo_db\n```":                                  "",
		"### Any schema changes?\n#### Breaking\n- `sql.Instance` a": "",
	} {
		var got []string
		for _, n := range matchText(body) {
			got = append(got, string(n.Kind)+": "+n.Text)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestGuides(t *testing.T) {
	for text, want := range map[string]string{
		"[Docs](https://a.example/docs) and the [Upgrade Guide](https://a.example/up).": "https://a.example/up",
		"See the migration guide: https://a.example/up.":                                "https://a.example/up",
		"Read [this](https://a.example/how-to-guides/7-0-migration/)":                   "https://a.example/how-to-guides/7-0-migration/",
		"Write the upgrade guide by @a in https://a.example/pull/1":                     "",
		"The upgrade guide is late ([#1](https://a.example/issues/1))":                  "",
		"[upgrade guide](javascript:alert(1))":                                          "",
		"[upgrade guide](https://a.example@b.example/up)":                               "",
	} {
		if got := guideIn(text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnyChangelogGivesShortNotesGravestFirst(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n", "\nNOTES:\n", "\n## Breaking\n", "\n## 2.0.0\n", "\n* demo_db ", "\n  - ", "```", "`", "sql.Instance", "\xff", "\r", strings.Repeat("é", 300),
	}))
	propertytest.Check(t, func(t *rapid.T) {
		found := matchText(strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
		for i, n := range found {
			if len(n.Text) > maxShownBytes+len(" …") || strings.ContainsAny(n.Text, "\r\n") || !utf8.ValidString(n.Text) {
				t.Fatalf("got %q", n.Text)
			}
			if i > 0 && slices.Index(report.NoteKinds, n.Kind) < slices.Index(report.NoteKinds, found[i-1].Kind) {
				t.Fatalf("%s follows %s", n.Kind, found[i-1].Kind)
			}
		}
	})
}
