package upgrade

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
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

// fetchPairs downloads every file that an installer could now choose, with its
// counterpart. oldFiles is empty when there is no old release.
func (r *resolution) fetchPairs(ctx context.Context, oldFiles, newFiles []index.File) error {
	oldFiles, newFiles, err := r.applyLocks(ctx, oldFiles, newFiles)
	if err != nil {
		return err
	}
	candidates := choicesAmong(newFiles, r.move.New)
	if len(candidates) == 0 {
		return errors.New("--no-binary asks for an sdist, and the release has none that may be installed")
	}
	if r.Kind == report.Relocked && len(oldFiles) > 0 {
		candidates = r.gainedFiles(oldFiles, newFiles)
	}
	if len(candidates) > maxFilesPerRelease {
		r.addProblem(fmt.Errorf("an installer could choose any of %d files, and only the first %d were examined", len(candidates), maxFilesPerRelease))
		candidates = candidates[:maxFilesPerRelease]
	}
	for i, newFile := range candidates {
		var oldFile index.File
		if len(oldFiles) > 0 {
			oldFile = index.Counterpart(newFile, oldFiles)
		}
		if isPreferred := i == 0; isPreferred {
			listing := &r.Facts.Listing
			listing.Yanked, listing.YankedReason, listing.Uploaded = newFile.Yanked, newFile.YankedReason, newFile.Uploaded
			listing.OldHasProvenance, listing.NewHasProvenance = oldFile.HasProvenance, newFile.HasProvenance
		}
		if err := r.download(ctx, oldFile, newFile); err != nil {
			return err
		}
		r.Pairs = append(r.Pairs, FilePair{Old: r.downloaded(oldFile), New: r.downloaded(newFile)})
	}
	return nil
}

// choicesAmong returns those of a release's files that an installer could choose for a requirement.
func choicesAmong(files []index.File, requirement *manifest.Requirement) []index.File {
	if requirement.NoBinary {
		return slices.DeleteFunc(slices.Clone(files), index.File.IsWheel)
	}
	return index.Installable(files)
}

// gainedFiles lists what can be installed now and could not before, though the
// version is the same.
func (r *resolution) gainedFiles(oldFiles, newFiles []index.File) []index.File {
	has := func(files []index.File, file index.File) bool {
		return slices.ContainsFunc(files, func(other index.File) bool { return idOf(other) == idOf(file) })
	}
	oldChoices, newChoices := choicesAmong(oldFiles, r.move.Old), choicesAmong(newFiles, r.move.New)
	return slices.DeleteFunc(slices.Clone(newFiles), func(file index.File) bool {
		newlyLocked := len(r.move.New.Hashes) > 0 && !r.move.FormatChanged && !has(oldFiles, file)
		newlyChosen := has(newChoices, file) && !has(oldChoices, file)
		return !newlyLocked && !newlyChosen
	})
}

// downloaded returns the zero File for what has not been downloaded.
func (r *resolution) downloaded(file index.File) File {
	if file.Filename == "" {
		return File{}
	}
	download := r.downloads[idOf(file)]
	if download.Path == "" {
		return File{}
	}
	return File{
		Artifact: report.Artifact{Filename: file.Filename, SHA256: download.SHA256, Index: file.IndexID()},
		Source:   release.Source{Path: download.Path, SHA256: download.SHA256},
	}
}

// download fetches, side by side, those of the files that are not on disk yet.
// It passes over a zero file.
func (r *resolution) download(ctx context.Context, files ...index.File) error {
	files = slices.DeleteFunc(files, func(file index.File) bool { return file.Filename == "" || r.downloaded(file).Path != "" })
	files = slices.CompactFunc(files, func(a, b index.File) bool { return idOf(a) == idOf(b) })
	downloads := make([]index.Download, len(files))
	err := parallel.Each(ctx, len(files), len(files), func(_, i int) (err error) {
		downloads[i], err = r.resolver.Downloader.Fetch(ctx, files[i])
		return err
	})
	// Those that arrived are kept even after an error, so that Close releases them.
	for i, download := range downloads {
		r.downloads[idOf(files[i])] = download
		if download.Mismatch {
			r.Facts.Listing.MismatchedFiles = append(r.Facts.Listing.MismatchedFiles, files[i].Filename)
		}
	}
	return err
}
