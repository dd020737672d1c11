package analyzer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
)

// compare fills a draft with the findings of its resolved move: those of its
// versions, locks and sources, and those of each pair of files. Whatever goes
// wrong becomes a Problem.
func (a *Analyzer) compare(ctx context.Context, d *draft) {
	resolved := d.resolved
	d.Kind, d.Old, d.New = resolved.Kind, resolved.Old, resolved.New
	d.Inferred, d.SkipReason = resolved.Inferred, resolved.SkipReason
	d.addProblems(resolved.Problems...)
	d.addFindings(rules.Run(resolved.Facts)...)

	for i, pair := range resolved.Pairs {
		var compared release.Result
		err := parallel.Guard(func() (err error) {
			compared, err = a.comparer.Compare(ctx, pair.Old.Source, pair.New.Source)
			return err
		})
		switch {
		case errors.Is(err, fs.ErrNotExist):
			// The error would show the server's path, and the next try downloads the file again.
			d.addProblems(report.Problem{Message: "a release was deleted from wheelwatch's cache before it was read", Transient: true})
			return
		case err != nil:
			d.addError(err)
			return
		case i == 0:
			d.addPreferredFile(pair, compared)
		default:
			d.addOtherFile(pair.New.Artifact.Filename, compared)
		}
	}
}

// addPreferredFile takes in the file that most installers choose, which is the
// one that the report describes.
func (d *draft) addPreferredFile(pair upgrade.FilePair, compared release.Result) {
	hasOld := pair.Old.Exists()
	if !hasOld && d.Kind != report.Added {
		// The old release could not be had, so every file would read as new.
		d.addFindings(compared.Findings...)
		d.addProblems(compared.Problems...)
		return
	}
	if pair.Old.IsFolder() || pair.New.IsFolder() {
		// No index has said which version a folder holds.
		d.takeVersions(compared)
	}
	// These are watched for a lock or a folder, not for their name. One that proves to be no provider starts no comment.
	if d.move.ByLockOnly || pair.New.IsFolder() {
		d.Library = d.Library || compared.IsLibrary
	}
	d.addComparison(compared)
	d.oldSource, d.newSource = pair.Old.Source, pair.New.Source
	d.NewFile = &pair.New.Artifact
	if hasOld {
		d.OldFile = &pair.Old.Artifact
	}
}

// addOtherFile adds what another file of the release, such as a wheel for one
// platform, holds and the preferred one does not.
func (d *draft) addOtherFile(filename string, compared release.Result) {
	breaksMore := false
	for _, finding := range d.notYetFound(compared.Findings) {
		breaksMore = breaksMore || finding.Level == report.Breaking
		finding.Message += " (in " + filename + ")"
		// The page and the search for uses know only the preferred file.
		finding.Origin, finding.Change = report.Origin{}, nil
		d.addFindings(finding)
	}
	d.addProblems(compared.Problems...)
	if breaksMore {
		d.addError(fmt.Errorf("%s has breaking changes of its own, whose uses were not searched for", filename))
	}
}
