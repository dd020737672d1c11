package analyzer

import (
	"context"
	"fmt"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// maxFilesPerRelease bounds the work for a release with a wheel for every platform.
const maxFilesPerRelease = 16

// fileID tells listed files apart. The same file on two indexes has one ID if
// both give its hash.
type fileID struct{ filename, content string }

func idOf(file index.File) fileID {
	if file.SHA256() == "" {
		return fileID{file.Filename, file.IndexID()}
	}
	return fileID{file.Filename, file.SHA256()}
}

// examineFiles compares every file that an installer could now choose.
// oldFiles is empty when there is no old release.
func (e *examination) examineFiles(ctx context.Context, oldFiles, newFiles []index.File) error {
	oldFiles, newFiles, err := e.applyLocks(ctx, oldFiles, newFiles)
	if err != nil {
		return err
	}
	candidates := index.Installable(newFiles)
	if e.upgrade.Kind == report.Relocked && len(oldFiles) > 0 {
		candidates = e.gainedFiles(oldFiles, newFiles)
	}
	if len(candidates) > maxFilesPerRelease {
		e.fail(fmt.Errorf("an installer could choose any of %d files, and only the first %d were examined", len(candidates), maxFilesPerRelease))
		candidates = candidates[:maxFilesPerRelease]
	}
	for i, next := range candidates {
		var old index.File
		if len(oldFiles) > 0 {
			old = index.Counterpart(next, oldFiles)
		}
		examine := e.examineAlternative
		if i == 0 {
			examine = e.examinePreferred
		}
		if err := examine(ctx, old, next); err != nil {
			return err
		}
	}
	return nil
}

// gainedFiles lists what can be installed now and could not before, though the
// version is the same.
func (e *examination) gainedFiles(oldFiles, newFiles []index.File) []index.File {
	has := func(files []index.File, file index.File) bool {
		return slices.ContainsFunc(files, func(other index.File) bool { return idOf(other) == idOf(file) })
	}
	oldChoices, newChoices := index.Installable(oldFiles), index.Installable(newFiles)
	return slices.DeleteFunc(slices.Clone(newFiles), func(file index.File) bool {
		newlyLocked := len(e.move.New.Hashes) > 0 && !e.move.FormatChanged && !has(oldFiles, file)
		newlyChosen := has(newChoices, file) && !has(oldChoices, file)
		return !newlyLocked && !newlyChosen
	})
}

// examinePreferred compares the file that most installers take, which is the
// one that the report describes.
func (e *examination) examinePreferred(ctx context.Context, old, next index.File) error {
	e.find(rules.CheckListing(e.move.Package, old, next)...)
	before, after, compared, err := e.compareFiles(ctx, old, next)
	if err != nil {
		return err
	}
	if old.Filename == "" && e.upgrade.Kind != report.Added {
		// With the old release missing, every file would read as new.
		e.adopt(release.Result{Findings: compared.Findings, Problems: compared.Problems})
		return nil
	}
	e.adopt(compared)
	e.upgrade.NewFile = &report.Artifact{Filename: next.Filename, SHA256: after.SHA256, Index: next.IndexID()}
	if old.Filename != "" {
		e.upgrade.OldFile = &report.Artifact{Filename: old.Filename, SHA256: before.SHA256, Index: old.IndexID()}
		e.oldPath, e.newPath = before.Path, after.Path
	}
	return nil
}

// examineAlternative adds what another file of the release holds and the preferred one does not.
func (e *examination) examineAlternative(ctx context.Context, old, next index.File) error {
	_, _, compared, err := e.compareFiles(ctx, old, next)
	if err != nil {
		return err
	}
	breaksMore := false
	for _, finding := range e.unheardOf(compared.Findings) {
		breaksMore = breaksMore || finding.Level == report.Breaking
		finding.Message += " (in " + next.Filename + ")"
		finding.Origin, finding.Targets = report.Origin{}, nil
		e.find(finding)
	}
	e.addProblems(compared.Problems)
	if breaksMore {
		e.fail(fmt.Errorf("%s has breaking changes of its own, whose uses were not searched for", next.Filename))
	}
	return nil
}

// compareFiles takes the zero File as no old release.
func (e *examination) compareFiles(ctx context.Context, old, next index.File) (before, after index.Download, compared release.Result, err error) {
	if err = e.fetch(ctx, old, next); err == nil {
		before, after = e.downloaded(old), e.downloaded(next)
		compared, err = e.analyzer.compareCached(ctx, before, after)
	}
	return before, after, compared, err
}

func (e *examination) downloaded(file index.File) index.Download {
	if file.Filename == "" {
		return index.Download{}
	}
	return e.downloads[idOf(file)]
}

// fetch downloads, side by side, those of the files that it has not yet.
func (e *examination) fetch(ctx context.Context, files ...index.File) error {
	files = slices.DeleteFunc(files, func(file index.File) bool { return file.Filename == "" || e.downloaded(file).Path != "" })
	files = slices.CompactFunc(files, func(a, b index.File) bool { return idOf(a) == idOf(b) })
	downloads := make([]index.Download, len(files))
	err := parallel.Each(ctx, len(files), len(files), func(_, i int) (err error) {
		downloads[i], err = e.analyzer.downloader.Fetch(ctx, files[i])
		return err
	})
	for i, download := range downloads {
		e.downloads[idOf(files[i])] = download
		if download.Mismatch {
			e.find(rules.IndexHashMismatch(files[i].Filename))
		}
	}
	return err
}
