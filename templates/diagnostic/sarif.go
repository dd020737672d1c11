package diagnostic

import (
	"bytes"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	homePage    = "https://github.com/wheelwatch/wheelwatch"
	// maxResults is how many GitHub keeps. It refuses a log with many more.
	maxResults = 5000
	// maxDescription is GitHub's limit on each description of a rule.
	maxDescription = 1024
	// fingerprintKey is the only one that GitHub reads.
	fingerprintKey = "primaryLocationLineHash"
)

var sarifLevels = map[severity]string{critical: "error", failure: "error", warning: "warning", note: "note"}

// standInRules describe the diagnostics that no finding is behind.
var standInRules = []rules.Rule{
	{
		ID: notChecked, Advice: "Mend the cause that the message names, and run the check again.",
		Explanation: "Something could not be fetched or read. It could hide an upgrade or a broken line.",
	},
	{
		ID: notice, Advice: "Read the message. It changes no verdict.",
		Explanation: "A setting has a mistake, or some code was not followed in full.",
	},
}

// SARIF returns a log, to be written as JSON. Version is wheelwatch's own.
func SARIF(list []Diagnostic, version string) SARIFLog {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	if leftOut := len(list) - maxResults; leftOut > 0 {
		list = list[:maxResults]
		message := prose.Say("Left out for size: {}. `--format json` lists everything.", prose.Count(leftOut, "result"))
		run.Invocations = []sarifInvocation{{ExecutionSuccessful: true, Notifications: []sarifNotification{{sarifMessage(message.String())}}}}
	}
	used := map[report.RuleID]bool{}
	for _, d := range list {
		used[d.rule] = true
		run.Results = append(run.Results, d.sarifResult())
	}
	run.Tool.Driver = sarifDriver{Name: "wheelwatch", Version: strings.TrimPrefix(version, "v"), InformationURI: homePage, Rules: []sarifRule{}}
	for _, rule := range slices.Concat(rules.All(), standInRules) {
		if used[rule.ID] {
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, describeRule(rule))
		}
	}
	return SARIFLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}}
}

func describeRule(rule rules.Rule) sarifRule {
	explanation := fmt.Sprintf("%.*s", maxDescription, rule.Explanation)
	firstSentence, _, _ := strings.Cut(explanation, ". ")
	return sarifRule{
		ID: rule.ID, ShortDescription: sarifMessage(strings.TrimSuffix(firstSentence, ".") + "."),
		FullDescription: sarifMessage(explanation), Help: sarifMessage(rule.Advice),
	}
}

func (d Diagnostic) sarifResult() sarifResult {
	file, line := d.position()
	region := sarifRegion{StartLine: line, StartColumn: d.at.column, EndLine: d.at.endLine, EndColumn: d.at.endColumn}
	result := sarifResult{
		RuleID: d.rule, Level: sarifLevels[d.severity], Message: sarifMessage(d.text()),
		Locations:           []sarifLocation{{sarifPhysicalLocation{artifactAt(file), region}}},
		PartialFingerprints: map[string]string{fingerprintKey: d.fingerprint},
	}
	if d.fix != nil {
		result.Fixes = []sarifFix{describeFix(d.fix, d.folder)}
	}
	return result
}

// In a message, "{0}" is a placeholder and "[text](address)" a link.
var sarifEscaper = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")

func sarifMessage(text string) sarifText { return sarifText{sarifEscaper.Replace(text)} }

// artifactAt spells a path as a relative URI, in which a colon could end a scheme.
func artifactAt(file string) sarifArtifact {
	return sarifArtifact{URI: strings.ReplaceAll((&url.URL{Path: file}).EscapedPath(), ":", "%3A")}
}

func describeFix(fix *report.Fix, folder string) sarifFix {
	description := prose.Quote(fix.Message).String()
	if fix.Safety != report.Safe {
		description = "Unsafe: " + description
	}
	described := sarifFix{Description: sarifMessage(description)}
	described.Properties.Safety = fix.Safety
	for _, edit := range fix.Edits {
		artifact := artifactAt(path.Join(folder, edit.Path))
		at := slices.IndexFunc(described.Changes, func(change sarifChange) bool { return change.Artifact == artifact })
		if at < 0 {
			at, described.Changes = len(described.Changes), append(described.Changes, sarifChange{Artifact: artifact})
		}
		var deleted sarifRegion
		deleted.StartLine, deleted.StartColumn = positionAfter(fix.Originals[edit.Path][:edit.Start])
		deleted.EndLine, deleted.EndColumn = positionAfter(fix.Originals[edit.Path][:edit.End])
		described.Changes[at].Replacements = append(described.Changes[at].Replacements, sarifReplacement{deleted, sarifText{edit.Text}})
	}
	return described
}

// positionAfter gives the line and column that follow the start of a file. SARIF
// does not count a byte order mark.
func positionAfter(start []byte) (line, column int) {
	start = bytes.TrimPrefix(start, []byte("\uFEFF"))
	lastLine := start[bytes.LastIndexByte(start, '\n')+1:]
	return bytes.Count(start, []byte("\n")) + 1, utf8.RuneCount(lastLine) + 1
}
