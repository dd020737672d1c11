package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// maxWholeReleaseBytes is how much of one provider's releases a search takes whole.
// That is about 90 releases of pulumi-aws, should the index serve no ranges.
const maxWholeReleaseBytes = 1 << 30

// laterReleases gives package plan the releases of one provider, each set against
// the one in use. It must be closed.
type laterReleases struct {
	analyzer *Analyzer
	resolver *upgrade.Resolver
	inUse    *upgrade.InUse
	governs  func(path string) bool
	code     impact.Code
	settings settings.Settings
	// repository is what code was loaded from, and mendedVersion the one release, if any, whose hits get fixes.
	repository    tree.Tree
	mendedVersion string
	// codeDigest identifies the code and the settings. If it is empty, no judgement is cached.
	codeDigest string
	looking    func(name, version string)

	// examined is the last release that was taken whole. Its files stay in the cache.
	examined   *upgrade.Resolved
	pair       upgrade.FilePair
	wholeBytes int64
	// prober opens the release in use when it is first needed.
	prober     *release.Prober
	proberErr  error
	proberOnce sync.Once
}

func (l *laterReleases) close() {
	if l.examined != nil {
		l.examined.Close()
	}
	if l.prober != nil {
		_ = l.prober.Close()
	}
}

// Examine implements plan.Releases, with the steps that Check takes for an upgrade.
func (l *laterReleases) Examine(ctx context.Context, version string) (report.Upgrade, error) {
	if l.wholeBytes > maxWholeReleaseBytes {
		return report.Upgrade{}, fmt.Errorf("it and the releases below it were left out, after %d MiB of whole releases; an index that serves byte ranges needs far fewer", maxWholeReleaseBytes>>20)
	}
	l.tell(version)
	d := l.newDraft()
	d.allDeprecations = version == l.inUse.Version
	if version == l.mendedVersion {
		d.fixes, d.settings = &fix.Options{}, l.settings
	}
	if err := l.fetch(ctx, version); err != nil {
		return report.Upgrade{}, err
	}
	d.resolved = l.examined

	// What the index says of a release can change from day to day, so it is part of the question.
	question := fmt.Sprintln(d.resolved.Pairs, d.resolved.Problems, rules.Run(d.resolved.Facts), d.fixes != nil)
	judged, err := aboutCode(ctx, l, "judgement", question, func() (judgement, error) {
		if l.analyzer.compare(ctx, d); !d.oldSource.Exists() {
			return judgement{}, errors.New(d.Problems[len(d.Problems)-1].Message)
		}
		if err := cmp.Or(l.analyzer.judge(ctx, l.code, l.repository, d), ctx.Err()); err != nil {
			return judgement{}, err
		}
		d.leaveOutIgnored(l.settings)
		// A plan has no use for the rest, which is most of a major.
		d.Files, d.Additions = nil, nil
		d.Findings = slices.DeleteFunc(d.Findings, func(f report.Finding) bool { return len(f.Uses) == 0 && f.Level != report.Critical })
		for _, finding := range d.Findings {
			for _, use := range finding.Uses {
				if use.Fix != nil {
					use.Fix.Originals = nil // the cache would hold a copy of its file for each use
				}
			}
		}
		return judgement{finish(report.Report{}, []*draft{d}).Upgrades[0]}, nil
	})
	return judged.Upgrade, err
}

// fetch takes a release whole, with the one in use. Probe and JudgePart need that to have been done once.
func (l *laterReleases) fetch(ctx context.Context, version string) error {
	resolved := l.resolver.ResolveLater(ctx, l.inUse, version)
	if l.examined != nil {
		l.examined.Close()
	}
	l.examined = resolved
	if len(resolved.Pairs) == 0 || !resolved.Pairs[0].Old.Exists() {
		return errors.New(resolved.Problems[0].Message)
	}
	l.pair = resolved.Pairs[0]
	if info, err := os.Stat(l.pair.New.Path); err == nil {
		l.wholeBytes += info.Size()
	}
	return nil
}

// Probe implements plan.Releases.
func (l *laterReleases) Probe(ctx context.Context, version string, modules []string) ([]*report.Change, error) {
	identity, err := l.identify(ctx, version)
	if err != nil {
		return nil, err
	}
	return release.Remember(ctx, l.analyzer.comparer, "probe", fmt.Sprintln(identity, modules), func() (changes, error) {
		partial, err := l.openPartial(ctx, version)
		if err != nil {
			return nil, err
		}
		defer partial.Close()
		return partial.Changes(modules)
	})
}

// JudgePart implements plan.Releases.
func (l *laterReleases) JudgePart(ctx context.Context, version string, modules, paths []string) ([]report.Finding, error) {
	identity, err := l.identify(ctx, version)
	if err != nil {
		return nil, err
	}
	judged, err := aboutCode(ctx, l, "part", fmt.Sprintf("%s %q %q", identity, modules, paths), func() (judgement, error) {
		partial, err := l.openPartial(ctx, version)
		if err != nil {
			return judgement{}, err
		}
		defer partial.Close()
		found, err := partial.Changes(modules)
		if err != nil {
			return judgement{}, err
		}
		d := l.newDraft()
		d.Findings = rules.Run(rules.Facts{Package: d.Package, Changes: found})
		d.governs = func(path string) bool { return slices.Contains(paths, path) }
		_, err = d.addUses(ctx, l.code, partial.Old, partial.New)
		return judgement{report.Upgrade{Findings: d.Hits()}}, cmp.Or(err, partial.New.Err())
	})
	return judged.Upgrade.Findings, err
}

func (l *laterReleases) newDraft() *draft {
	d := &draft{Upgrade: report.Upgrade{Package: l.inUse.Package}, governs: l.governs, ignores: l.settings.IgnoresPath}
	for _, environment := range l.inUse.Environments {
		d.installs = append(d.installs, environment.Installs...)
	}
	return d
}

// identify tells a pair of releases from all others. The index's word stands for the
// later one's content, though only parts of it are read; so what is remembered under
// it is kept apart by index, and never feeds a verdict.
func (l *laterReleases) identify(ctx context.Context, version string) (string, error) {
	file, err := l.resolver.PreferredFile(ctx, l.inUse, version)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(l.pair.Old.SHA256, file.IndexID(), file.Filename, file.Hashes), nil
}

func (l *laterReleases) openPartial(ctx context.Context, version string) (*release.Partial, error) {
	l.proberOnce.Do(func() {
		// A prober keeps only the modules that it is asked about.
		if l.proberErr = budget.Hold(ctx, release.MemoryToRead(l.pair.Old.Source)/2); l.proberErr == nil {
			l.prober, l.proberErr = release.NewProber(l.pair.Old.Source)
		}
	})
	if l.proberErr != nil {
		return nil, l.proberErr
	}
	if version == l.examined.New {
		return l.prober.Local(l.pair.New.Source)
	}
	l.tell(version)
	file, err := l.resolver.PreferredFile(ctx, l.inUse, version)
	if err != nil {
		return nil, err
	}
	if !file.IsWheel() {
		return nil, index.ErrNoRanges
	}
	remote, err := index.OpenRemote(ctx, file)
	if err != nil {
		return nil, err
	}
	return l.prober.Remote(file.Filename, remote, remote.Size())
}

func (l *laterReleases) tell(version string) {
	if l.looking != nil {
		l.looking(l.inUse.Package, version)
	}
}

// aboutCode answers a question about the program, from the cache if the same
// repository was asked it before.
func aboutCode(ctx context.Context, l *laterReleases, kind, question string, work func() (judgement, error)) (judgement, error) {
	if l.codeDigest == "" {
		return work()
	}
	var folders []string
	for _, environment := range l.inUse.Environments {
		folders = append(folders, environment.Folder)
	}
	identity := fmt.Sprintf("%s %s %q %q %s", l.codeDigest, l.inUse.Package, l.inUse.Via, folders, question)
	return release.Remember(ctx, l.analyzer.comparer, kind, identity, work)
}

// judgement and changes are what a search keeps in the cache.
type (
	judgement struct{ Upgrade report.Upgrade }
	changes   []*report.Change
)

// Memory implements release.Sized.
func (j judgement) Memory() int64 { return release.Result{Findings: j.Upgrade.Findings}.Memory() }

// Memory implements release.Sized.
func (c changes) Memory() int64 {
	findings := make([]report.Finding, len(c))
	for i, change := range c {
		findings[i].Change = change
	}
	return release.Result{Findings: findings}.Memory()
}
