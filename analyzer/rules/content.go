package rules

import (
	"crypto/sha256"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/signs"
	"github.com/wheelwatch/wheelwatch/analyzer/wheel"
)

var contentRules []Rule

// ChangedFile is a file that was added, removed, or differs in content.
type ChangedFile struct {
	wheel.Pair
	// OldFacts and NewFacts come from signs.Scan, for each side that is a .py file.
	OldFacts, NewFacts signs.Facts
	// NewSHA256 is the hash of the new side's content.
	NewSHA256 [sha256.Size]byte
}

// CheckContent applies the rules about what a release ships, besides its API.
// old is nil for a newly added package, and all its files are then changed.
// It fails only when a file cannot be read.
func CheckContent(_, _ *wheel.Release, _ []ChangedFile) ([]report.Finding, error) {
	return nil, nil
}
