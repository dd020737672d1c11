package upgrade

import (
	"errors"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// Resolved is a move with its versions worked out and its files on disk. It
// must be closed.
type Resolved struct {
	Kind report.Kind
	// Old and New are the versions or, where they could not be worked out, the
	// ranges. A side that does not have the package is empty.
	Old, New string
	// Inferred says that a version was worked out from a range.
	Inferred bool
	// SkipReason says why a move of the kind Skipped has no files.
	SkipReason string

	// Pairs holds every file that an installer could now choose, each with its
	// counterpart in the old release. The first is the one that most installers take.
	Pairs []FilePair
	// Facts are what the dependency files and the index say.
	Facts rules.Facts
	// Problems say what could not be worked out or fetched.
	Problems []report.Problem

	downloads map[fileID]index.Download
}

// FilePair is a file of the new release, and the file to compare it with.
type FilePair struct {
	// Old is zero when there is no old release.
	Old, New File
}

// File is a release file in the cache, or the folder of an SDK that the repository keeps.
type File struct {
	release.Source
	// Artifact is how a report names it.
	Artifact report.Artifact
}

// Close lets the cache evict the files.
func (r *Resolved) Close() {
	for _, download := range r.downloads {
		download.Release()
	}
}

func (r *Resolved) addProblem(cause error) {
	r.Problems = append(r.Problems, report.Problem{
		Message:   cause.Error(),
		Transient: errors.Is(cause, index.ErrUnavailable) || errors.Is(cause, cache.ErrUnwritable) || errors.As(cause, new(notListedYet)),
	})
}

// notListedYet marks a release that may be too new for the index, or for its mirror.
type notListedYet struct{ error }
