package analyzer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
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
	looking  func(name, version string)

	// examined is the last release that was taken whole. Its files stay in the cache.
	examined   *draft
	wholeBytes int64
	// prober opens the release in use when it is first needed.
	prober     *release.Prober
	proberErr  error
	proberOnce sync.Once
}

func (l *laterReleases) close() {
	if l.examined != nil {
		l.examined.close()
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
	d := &draft{
		Upgrade:  report.Upgrade{Package: l.inUse.Package},
		resolved: l.resolver.ResolveLater(ctx, l.inUse, version),
		governs:  l.governs, ignores: l.settings.IgnoresPath,
	}
	for _, environment := range l.inUse.Environments {
		d.installs = append(d.installs, environment.Installs...)
	}
	if l.examined != nil {
		l.examined.close()
	}
	l.examined = d

	l.analyzer.compare(ctx, d)
	if !d.oldSource.Exists() {
		return report.Upgrade{}, errors.New(d.Problems[0].Message)
	}
	if info, err := os.Stat(d.newSource.Path); err == nil {
		l.wholeBytes += info.Size()
	}
	if err := l.analyzer.judge(ctx, l.code, d); err != nil {
		return report.Upgrade{}, err
	}
	d.leaveOutIgnored(l.settings)
	return finish(report.Report{}, []*draft{d}).Upgrades[0], nil
}

// Probe implements plan.Releases.
func (l *laterReleases) Probe(ctx context.Context, version string, modules []string) ([]*report.Change, error) {
	l.proberOnce.Do(func() {
		// A prober keeps only the modules that it is asked about.
		if l.proberErr = budget.Hold(ctx, release.MemoryToRead(l.examined.oldSource)/2); l.proberErr == nil {
			l.prober, l.proberErr = release.NewProber(l.examined.oldSource)
		}
	})
	if l.proberErr != nil {
		return nil, l.proberErr
	}
	if version == l.examined.New {
		return l.prober.Local(l.examined.newSource, modules)
	}
	l.tell(version)
	file, err := l.resolver.PreferredFile(ctx, l.inUse, version)
	if err != nil {
		return nil, err
	}
	if !file.IsWheel() {
		return nil, index.ErrNoRanges
	}
	// The index's hash stands for the content here, though only parts are read. What is
	// remembered is therefore kept apart by index, and is used for nothing but probes.
	identity := fmt.Sprintln(l.examined.oldSource.SHA256, file.IndexID(), file.Filename, file.Hashes, modules)
	return l.analyzer.comparer.RememberProbe(ctx, identity, func() ([]*report.Change, error) {
		remote, err := index.OpenRemote(ctx, file)
		if err != nil {
			return nil, err
		}
		return l.prober.Remote(file.Filename, remote, remote.Size(), modules)
	})
}

func (l *laterReleases) tell(version string) {
	if l.looking != nil {
		l.looking(l.inUse.Package, version)
	}
}
