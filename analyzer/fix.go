package analyzer

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
)

// maxFixRounds bounds a cycle, as of two deprecated names that recommend each other.
const maxFixRounds = 10

// Fix works out how to mend the hits of a proposal's upgrades. Like its two
// siblings it writes nothing: [fix.Write] does that.
func (a *Analyzer) Fix(ctx context.Context, proposal Proposal, options fix.Options) (report.Mending, error) {
	m := &mender{analyzer: a, options: options}
	result, err := a.check(ctx, proposal, m.mend)
	return m.result(result.Report), err
}

// FixVersions mends a folder of code for two versions from the index.
func (a *Analyzer) FixVersions(ctx context.Context, name, oldVersion, newVersion string, code tree.Tree, options fix.Options) (report.Mending, error) {
	m := &mender{analyzer: a, options: options}
	left, err := a.diffVersions(ctx, name, oldVersion, newVersion, code, m.mend)
	return m.result(left), err
}

// FixFiles mends a folder of code for two releases on disk.
func (a *Analyzer) FixFiles(ctx context.Context, oldSource, newSource release.Source, code tree.Tree, options fix.Options) (report.Mending, error) {
	m := &mender{analyzer: a, options: options}
	left, err := a.diffFiles(ctx, oldSource, newSource, code, m.mend)
	return m.result(left), err
}

// mender edits a copy of the code, in memory.
type mender struct {
	analyzer *Analyzer
	options  fix.Options
	mended   []report.Use
	files    map[string]report.EditedFile

	// pairs holds the releases of each draft from round to round, with the modules that have been read.
	pairs      map[*draft]*release.Pair
	pairsMutex sync.Mutex
}

// mend is a search that makes the fixes which it finds, and searches again until
// there are none. The drafts are left with the uses of the edited code.
func (m *mender) mend(ctx context.Context, proposal Proposal, resolver *upgrade.Resolver, drafts []*draft) error {
	unsearched := make([]draft, len(drafts))
	for i, d := range drafts {
		d.fixes, d.allDeprecations = &m.options, m.options.Deprecated
		unsearched[i] = *d
	}
	m.files, m.pairs = map[string]report.EditedFile{}, map[*draft]*release.Pair{}
	proposal.Head = tree.Overlay(proposal.Head, func(path string) (tree.File, bool) {
		file, isEdited := m.files[path]
		return tree.File{Path: path, Data: file.Edited}, isEdited
	})
	defer m.closeReleases()
	for round := 0; ; round++ {
		var uses []report.Use
		for i, d := range drafts {
			*d = unsearched[i]
			d.Findings = slices.Clone(d.Findings)
		}
		if err := m.analyzer.findUses(ctx, proposal, resolver, drafts, m.judge); err != nil {
			return err
		}
		for _, d := range drafts {
			for _, finding := range d.Findings {
				uses = append(uses, finding.Uses...)
			}
		}
		files, made := fix.Apply(slices.DeleteFunc(uses, func(use report.Use) bool { return !use.HasSafeFix() && !m.options.Unsafe }))
		if len(files) == 0 || round == maxFixRounds {
			return nil
		}
		m.mended = append(m.mended, made...)
		for _, file := range files {
			if earlier, isEdited := m.files[file.Path]; isEdited {
				file.Original = earlier.Original
			}
			m.files[file.Path] = file
			proposal.Changed = append(slices.Clip(proposal.Changed), file.Path)
		}
	}
}

// judge is a judgeFunc that opens the releases only in the first round.
func (m *mender) judge(ctx context.Context, code impact.Code, head tree.Tree, d *draft) error {
	pair, err := m.open(ctx, d)
	if err != nil {
		return err
	}
	return d.judgeOn(ctx, code, head, pair)
}

func (m *mender) open(ctx context.Context, d *draft) (*release.Pair, error) {
	m.pairsMutex.Lock()
	defer m.pairsMutex.Unlock()
	if m.pairs[d] == nil {
		pair, err := m.analyzer.comparer.Open(ctx, d.oldSource, d.newSource)
		if err != nil {
			return nil, err
		}
		m.pairs[d] = pair
	}
	return m.pairs[d], nil
}

func (m *mender) closeReleases() {
	for _, pair := range m.pairs {
		_ = pair.Close() // it was only read
	}
}

func (m *mender) result(left report.Report) report.Mending {
	mending := report.Mending{Mended: m.mended, Left: left}
	for _, path := range slices.Sorted(maps.Keys(m.files)) {
		mending.Files = append(mending.Files, m.files[path])
	}
	return mending
}

// proposeFixes gives the draft's uses their fixes. It costs nothing where there is none to mend.
func (d *draft) proposeFixes(ctx context.Context, code impact.Code, head tree.Tree, oldAPI, newAPI *sdk.API) error {
	hasWanted := func(finding report.Finding) bool { return slices.ContainsFunc(finding.Uses, d.fixes.Wants) }
	if d.fixes == nil || !slices.ContainsFunc(d.Findings, hasWanted) {
		return nil
	}
	rejudge := func(ctx context.Context, edited map[string][]byte, around map[string]bool) ([]report.Finding, error) {
		again := draft{governs: d.governs, ignores: d.ignores, installs: d.installs}
		for _, finding := range d.Findings {
			finding.Uses = nil
			again.addFindings(finding)
		}
		_, err := again.addUses(ctx, impact.Code{Head: code.Head.WithEdits(edited), Around: around}, oldAPI, newAPI)
		return again.Findings, err
	}
	environment := program.Environment{Governs: d.governs, Installs: d.installs, Packages: slices.Concat(oldAPI.Roots(), newAPI.Roots())}
	graph := code.Head.Graph(environment)
	runByOthers := sync.OnceValues(func() (map[string]bool, error) { return d.filesOfOtherProjects(ctx, head) })
	isShared := func(file *program.File) bool {
		if d.governs == nil || (d.governs(file.Path) && graph.ProjectOf(file) != nil) {
			return false // only a library is worth reading the other projects for
		}
		paths, err := runByOthers()
		return err != nil || paths[file.Path]
	}
	return fix.Propose(ctx, fix.Upgrade{
		Old: oldAPI, New: newAPI, Findings: d.Findings, Graph: graph, Rejudge: rejudge, IsShared: isShared,
		Ignores: func(finding report.Finding) bool { return d.settings.IgnoresFinding(d.Package, finding) },
	}, *d.fixes)
}

// filesOfOtherProjects lists the code that is run by the projects which the upgrade does not reach.
func (d *draft) filesOfOtherProjects(ctx context.Context, head tree.Tree) (map[string]bool, error) {
	isOther := func(path string) bool { return !d.governs(path) }
	others, err := loadProgram(ctx, head, []*draft{{governs: isOther, newSource: d.newSource}})
	if err != nil {
		return nil, err
	}
	// What they install is not known here, and a shared library is most likely installed alike.
	graph := others.Graph(program.Environment{Governs: isOther, Installs: d.installs})
	programs := slices.DeleteFunc(slices.Clone(graph.Sources), func(file *program.File) bool {
		return !isOther(file.Path) || graph.ProjectOf(file) == nil
	})
	paths := map[string]bool{}
	for file := range program.WithImports(programs) {
		paths[file.Path] = true
	}
	return paths, nil
}
