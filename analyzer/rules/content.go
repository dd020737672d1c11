package rules

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"deps.dev/util/pypi"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules judge what a release ships, besides its Python API.
var contentRules = []Rule{
	startupHook, scriptInstalled, executableFile, topLevelPackage,
	processCall, networkCall, dynamicCode, computedImport, decodeAndRun, sourceEncoding,
	foreignDependency, buildBackend, dependencyAdded, dependencyMajor, minimumRaised,
	pluginChanged, recordMismatch, ambiguousArchive,
}

// maxPerContentRule keeps a release with thousands of odd files readable.
const maxPerContentRule = 50

// ChangedFile is a file that was added, removed, or differs in content or mode.
type ChangedFile struct {
	wheel.Pair
	// OldFacts and NewFacts come from callscan.Scan, for each side that is a .py file.
	OldFacts, NewFacts callscan.Facts
	// NewSHA256 is the hash of the new side's content.
	NewSHA256 [sha256.Size]byte
}

// contents is the state of one CheckContent.
type contents struct {
	old, next *wheel.Release
	changed   []ChangedFile
	// unchanged holds the other files.
	unchanged []wheel.Pair
	builds    map[*wheel.Release]*buildSettings

	findings []report.Finding
	counts   map[report.RuleID]int
	// err is the first failure to read a file.
	err error
}

// CheckContent applies the rules about what a release ships, besides its API.
// old is nil for a newly added package, and all its files are then changed.
// It fails only when a file cannot be read.
func CheckContent(old, next *wheel.Release, changed []ChangedFile) ([]report.Finding, error) {
	c := contents{
		old: old, next: next, changed: slices.Clone(changed),
		builds: map[*wheel.Release]*buildSettings{}, counts: map[report.RuleID]int{},
	}
	slices.SortFunc(c.changed, func(a, b ChangedFile) int { return strings.Compare(a.Path(), b.Path()) })
	isChanged := make(map[wheel.Pair]bool, len(changed))
	for _, file := range changed {
		isChanged[file.Pair] = true
	}
	c.unchanged = slices.DeleteFunc(wheel.Pairs(old, next), func(pair wheel.Pair) bool { return isChanged[pair] })

	c.checkAmbiguities()
	c.checkRecord()
	c.checkFiles()
	c.checkEntryPoints()
	c.checkTopLevel()
	c.checkCalls()
	c.checkPlugin()
	c.checkDependencies()
	c.checkBuild()
	if c.err != nil {
		return nil, c.err
	}
	for _, rule := range contentRules {
		if more := c.counts[rule.ID] - maxPerContentRule; more > 0 {
			c.findings = append(c.findings, rule.finding(c.name(), fmt.Sprintf("has %d more findings of this kind", more)))
		}
	}
	return c.findings, nil
}

// name is the package's canonical name.
func (c *contents) name() string { return pypi.CanonPackageName(c.next.Metadata.Name) }

func (c *contents) add(rule Rule, symbol, message string, origin report.Origin) {
	if c.counts[rule.ID]++; c.counts[rule.ID] <= maxPerContentRule {
		finding := rule.finding(symbol, message)
		finding.Origin = origin
		c.findings = append(c.findings, finding)
	}
}

func (c *contents) addForFile(rule Rule, file *wheel.File, message string) {
	c.add(rule, file.Path, message, report.Origin{Path: file.Path})
}

// read returns a file's content, which is empty if there is no such file.
func (c *contents) read(file *wheel.File) []byte { return c.keepError(file.Read(nil)) }

// readSmall reads a file of settings.
func (c *contents) readSmall(file *wheel.File) []byte { return c.keepError(file.ReadSmall()) }

func (c *contents) keepError(content []byte, err error) []byte {
	if c.err == nil {
		c.err = err
	}
	return content
}

// scan examines a Python file that the pipeline may have had no reason to read.
func (c *contents) scan(file *wheel.File) callscan.Facts {
	if file == nil {
		return callscan.Facts{}
	}
	src := c.read(file)
	// The API's rules report a file that does not parse.
	module, _ := syntax.Parse(file.Path, src)
	return callscan.Scan(src, module)
}

// clipped shortens a release's own text for a message.
func clipped(text string) string {
	if short := fmt.Sprintf("%.200s", text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
