package impact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/judge"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// runJudge gives what package judge makes of one file, and a way to read its ranges.
func runJudge(t *testing.T, upgrade impact.Upgrade, code string, allDeprecations bool) (judge.Result, func(syntax.Span) string) {
	t.Helper()
	code = importDemo + code
	graph := must(program.Load(t.Context(), tree.Map{"a.py": code}, program.Scope{}))(t).Graph(program.Environment{
		Governs: func(string) bool { return true }, Packages: []string{"pulumi_demo"},
	})
	releases := judge.Releases{Old: upgrade.Old, New: upgrade.New, Causes: blame.NewIndex(upgrade.Findings), AllDeprecations: allDeprecations}
	text := func(span syntax.Span) string { return code[span.Start.Offset:span.End.Offset] }
	return must(judge.Run(t.Context(), graph, graph.Sources, releases))(t), text
}

func TestWhatAUseKnows(t *testing.T) {
	upgrade := sampleUpgrade(t)
	for code, want := range map[string]string{
		"demo.Queue('a', legacy=1, grants=2)":                                                   "keyword legacy Queue!; keyword grants Queue!",
		"from pulumi_demo import Relic as R, get_relic\nget_relic":                              "import Relic; import get_relic; name get_relic",
		"import pulumi_demo . attic as a":                                                       "import pulumi_demo . attic",
		"demo.Queue('a').rules[0]['max_age']":                                                   "key 'max_age'",
		"K = 'legacy'\ndemo.Queue('a', **{K: 1})":                                               "value K Queue!",
		"demo.Queue('a', rules=[demo.Vault('b').id])":                                           "call demo.Vault('b') Vault!",
		"demo.get_meter().limit / 2":                                                            "value demo.get_meter().limit / 2",
		"(demo.Queue if x() else demo.Topic)('a', legacy=1)":                                    "keyword legacy Queue! Topic",
		"r = {'max_age': 1}\ndemo.Topic('a', rules=[r])\ndemo.Queue('a', rules=[r])":            "key 'max_age' Topic Queue!",
		"r = {'max_age': 1}\ndemo.Topic('a', legacy={'json': [r]})\ndemo.Queue('a', rules=[r])": "key 'max_age' Topic Queue!",
		"demo.Queue('a', rules=[demo.RuleArgs(target={'use_tls': 1})])":                         "key 'use_tls' RuleArgs! Queue!",
		"def f(**k):\n  demo.Topic('a', **k)\n  demo.Queue('a', **k)\nf(legacy=1)":              "keyword legacy Topic Queue!",
		"k = {'legacy': 1}\nprint(k['legacy'])\ndemo.Queue('a', **k)":                           "key 'legacy' Queue! looked-up",
		"k = {'legacy': 1}\n[k[name] for name in k]\ndemo.Queue('a', **k)":                      "key 'legacy' Queue!",
		"def f(legacy): pass\nk = dict(legacy=1)\nf(**k)\ndemo.Queue('a', **k)":                 "keyword legacy Queue! looked-up",
	} {
		t.Run(code, func(t *testing.T) {
			result, text := runJudge(t, upgrade, code, false)
			var uses []string
			for _, use := range result.Uses {
				facts := []string{string(use.Syntax), text(use.Span)}
				for _, call := range use.Calls {
					facts = append(facts, call.Callee+map[bool]string{true: "!"}[call.Affected])
				}
				if use.IsLookedUp {
					facts = append(facts, "looked-up")
				}
				uses = append(uses, strings.Join(facts, " "))
			}
			wantEqual(t, strings.Join(uses, "; "), want)
		})
	}
}

func TestDeclarationsAreListedOnce(t *testing.T) {
	result, text := runJudge(t, sampleUpgrade(t), `
for name in ("a", "b"):
    demo.net.Gateway(name)
demo.Topic.get("a", "id")
demo.get_topic_output()
demo.RuleArgs()
`, false)
	var got []string
	for _, d := range result.Declarations {
		got = append(got, fmt.Sprint(d.Kind == judge.Resource, " ", d.Symbol, " ", d.Token, " ", text(d.Span)))
	}
	wantEqual(t, got, []string{
		"true net.Gateway demo:index:net.Gateway demo.net.Gateway(name)",
		`false Topic demo:index:Topic demo.Topic.get("a", "id")`,
		"false get_topic demo:index:get_topic demo.get_topic_output()",
	})
}

func TestStandingDeprecationsAreListedOnRequest(t *testing.T) {
	upgrade := sampleUpgrade(t)
	unchanged := impact.Upgrade{Old: upgrade.New, New: upgrade.New}
	const code = "demo.Queue('a', old_style='x').old_style\n"
	result, _ := runJudge(t, unchanged, code, false)
	wantEqual(t, len(result.Uses), 0)

	result, _ = runJudge(t, unchanged, code, true)
	var got []string
	for _, use := range result.Uses {
		got = append(got, fmt.Sprint(use.Syntax, " ", use.Effect, " ", use.Deprecation.Symbol, " ", use.Deprecation.Deprecation))
	}
	wantEqual(t, got, []string{"keyword deprecated Queue.old_style Going away.", "attribute deprecated Queue.old_style Going away."})
}
