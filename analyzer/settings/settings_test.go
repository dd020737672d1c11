package settings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
)

var rules = []report.RuleID{"property-removed", "deprecated", "a", "b", "c", "d", "e", "f", "g"}

const example = `# every key
packages:
  add: [Acme_*, boto3]
  ignore: pulumi-policy
rules:
  ignore: [deprecated]
symbols:
  ignore:
    - s3.Bucket
    - pulumi-gcp:*.labels
    - "*.pth"
    - bin/tool
paths:
  ignore: [./infra/examples/, "**/tests"]
fail_on: [Needs-Inspection]
comment: hits
`

func parse(t *testing.T, text string) settings.Settings {
	t.Helper()
	s, mistakes := settings.Parse([]byte(text), rules)
	if mistakes != nil {
		t.Fatalf("%q: %v", text, mistakes)
	}
	return s
}

func TestChoices(t *testing.T) {
	s := parse(t, example)
	for name, want := range map[string]bool{"pulumi-aws": true, "acme.net": true, "boto3": true, "acme": false, "Pulumi_Policy": false, "pulumi": true} {
		if s.Watches(name) != want {
			t.Errorf("Watches(%q) is not %v", name, want)
		}
	}
	for path, want := range map[string]bool{
		"infra/a.py": false, "x/y/tests/a.py": true, "infra/examples2/a.py": false, "infra/examples/b/a.py": true, "tests/a.py": true,
	} {
		if s.IgnoresPath(path) != want {
			t.Errorf("IgnoresPath(%q) is not %v", path, want)
		}
	}
	for _, c := range []struct {
		name    string
		finding report.Finding
		want    bool
	}{
		{"pulumi-aws", report.Finding{Rule: "deprecated", Symbol: "x"}, true},
		{"pulumi-aws", report.Finding{Symbol: "s3.Bucket"}, true},
		{"pulumi-aws", report.Finding{Symbol: "s3.Bucket.acl"}, true},
		{"pulumi-aws", report.Finding{Symbol: "s3.BucketV2"}, false},
		{"pulumi-aws", report.Finding{Symbol: "a.B.labels"}, false},
		{"pulumi-gcp", report.Finding{Symbol: "a.B.labels"}, true},
		{"pulumi-aws", report.Finding{Symbol: "a/x.pth"}, true},
		{"pulumi-aws", report.Finding{Symbol: "x.pth", Level: report.Critical}, false},
		{"pulumi-aws", report.Finding{Symbol: "bin/tool", Level: report.Critical}, true},
	} {
		if s.IgnoresFinding(c.name, c.finding) != c.want {
			t.Errorf("IgnoresFinding(%q, %q) is not %v", c.name, c.finding.Symbol, c.want)
		}
	}
	if got := fmt.Sprint(s.FailOn(), parse(t, "fail-on: []").FailOn()); got != "[needs-inspection] []" {
		t.Errorf("FailOn gave %s", got)
	}
}

func TestSpellings(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(example)
	for _, text := range []string{"\ufeff" + example, strings.ReplaceAll(example, "\n", "\r\n"), utf16, "---\n" + example + "---\n"} {
		if got, want := fmt.Sprint(parse(t, text)), fmt.Sprint(parse(t, example)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, text := range []string{"", "# nothing\n", "---\n", "packages:\nfail-on:\ncomment:\npaths:\n  ignore:\n"} {
		if s := parse(t, text); fmt.Sprint(s) != fmt.Sprint(settings.Default()) || !cmp.Equal(s.FailOn(), report.FailingVerdicts) {
			t.Errorf("%q is not the default", text)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"\ncomments: never":                    `2 unknown key "comments"; did you mean "comment"?`,
		"packages:\n  watch: []":               `2 unknown key "watch"; use one of: add, ignore`,
		"packages: [a]":                        `1 packages must hold keys: add, ignore`,
		"just text":                            `1 the file must hold keys: comment, fail-on, packages, paths, rules, symbols`,
		"comment: false":                       `1 unknown value "false"; use one of: always, findings, hits, never`,
		"comment: [hits]":                      `1 one piece of text is expected here, of at most 300 characters`,
		"fail-on:\n- not-checked\n- not-check": `3 unknown verdict "not-check"; did you mean "not-checked"?`,
		"rules:\n  ignore: [zzzzzzzzzzzz]":     `2 unknown rule "zzzzzzzzzzzz"; "wheelwatch rules" lists them`,
		"comment: hits\ncomment: never":        `2 a key is given twice: "comment"`,
		"fail-on: []\nfail_on: []":             `2 a key is given twice: "fail-on"`,
		"packages:\n  add: [a==1]":             `2 "a==1" is not a package's name, such as "pulumi-aws" or "acme-*"`,
		"symbols:\n  ignore:\n  - a: b":        `3 text is expected here, not a key and a value; put quotes around text that holds ": "`,
		"paths:\n  ignore: ['a[']":             `2 "a[" is not a path pattern, such as "examples" or "**/tests"`,
		"paths:\n  ignore: [../a]":             `2 "../a" is outside the repository; paths start at its root`,
		"paths:\n\tignore: []":                 `2 it is not valid YAML: `,
		"comment: hits\n---\ncomment: never":   `3 it holds more than one YAML document`,
		"x: &x [*x]":                           `1 `,
	} {
		s, mistakes := settings.Parse([]byte(text), rules)
		if len(mistakes) != 1 || mistakes[0].Path != settings.Path || !strings.HasPrefix(fmt.Sprint(mistakes[0].Line, " ", mistakes[0].Message), want) {
			t.Errorf("%q: got %v, want %s", text, mistakes, want)
		}
		if fmt.Sprint(s) != fmt.Sprint(settings.Default()) {
			t.Errorf("%q: part of a mistaken file applies", text)
		}
	}
}

func TestWantsComment(t *testing.T) {
	with := func(finding report.Finding) report.Report {
		return report.Report{Upgrades: []report.Upgrade{{Findings: []report.Finding{finding}}}}
	}
	for name, c := range map[string]struct {
		report report.Report
		want   string
	}{
		"nothing":  {report.Report{}, ""},
		"note":     {with(report.Finding{Level: report.Note}), "always"},
		"breaking": {with(report.Finding{Level: report.Breaking}), "always findings"},
		"hit":      {with(report.Finding{Level: report.Breaking, Uses: []report.Use{{Effect: report.Fails}}}), "always findings hits"},
		"critical": {with(report.Finding{Level: report.Critical}), "always findings hits"},
		"problem":  {report.Report{Problems: []report.Problem{{}}}, "always findings hits"},
		"notice":   {report.Report{Notices: []report.Problem{{}}}, "always findings hits"},
	} {
		var got []string
		for _, occasion := range []string{"always", "findings", "hits", "never"} {
			if parse(t, "comment: "+occasion).WantsComment(&c.report) {
				got = append(got, occasion)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: comments under %q, want %q", name, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(example))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, mistakes := settings.Parse(data, rules)
		if mistakes != nil && (!s.Watches("pulumi-aws") || s.IgnoresPath("a/b")) {
			t.Error("part of a mistaken file applies")
		}
	})
}
