package rules

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules ask whether the file that will be installed is the one that was published.
var (
	indexHashMismatch = Rule{
		ID: "index-hash-mismatch", Level: report.Critical,
		Explanation: "The downloaded file does not have the hash that the index lists for it, so it was replaced or damaged on the way.",
		Advice:      "Do not install it. Compare the index's copy with the publisher's, and check any mirror or proxy in between.",
		Check: func(p *Pass) {
			for _, filename := range p.Listing.MismatchedFiles {
				p.report(filename, "does not match the hash that the index lists")
			}
		},
	}
	lockHashMismatch = Rule{
		ID: "lock-hash-mismatch", Level: report.Critical,
		Explanation: "The lock has a hash that the index's file does not match. Whoever wrote the lock saw another file, or edited the hash.",
		Advice:      "Regenerate the lock from your own index, and find out where the other hash came from.",
		Check: func(p *Pass) {
			for _, hash := range p.Lock.Mismatched {
				p.report(cmp.Or(hash.Filename, p.Package), "is locked to "+hash.String()+", which does not match what the index serves")
			}
		},
	}
	lockHashChanged = Rule{
		ID: "lock-hash-changed", Level: report.Critical,
		Explanation: "The version is the same but its hash is not. A published file should never change.",
		Advice:      "Find out who replaced the file, and why, before you install it.",
		Check: func(p *Pass) {
			for _, hash := range p.Lock.Changed {
				p.report(cmp.Or(hash.Filename, p.Package), "keeps its version, but its hash changes to "+hash.String())
			}
		},
	}
	sourceMoved = Rule{
		ID: "source-moved", Level: report.Critical,
		Explanation: "The package now comes, or may come, from another index, or from a path, a repository or an address. The same name there can be other code.",
		Advice:      "Check that you trust the new source.",
		Check: func(p *Pass) {
			if move := p.Sources.Moved; move != nil {
				p.report(p.Package, "moves from "+move.Base.String()+" to "+move.Head.String())
			}
			for _, index := range p.Sources.AddedIndexes {
				p.report(p.Package, "may now also be installed from "+index.String())
			}
		},
	}
)

// IndexHashMismatch is the finding for a download that contradicts its listing.
func IndexHashMismatch(filename string) report.Finding {
	return indexHashMismatch.finding(filename, "does not match the hash that the index lists")
}

// LockHashMismatch is the finding for a locked hash, as "algorithm:digest",
// that nothing on the index has. symbol is the file's name if the lock gives
// one, and otherwise the package's.
func LockHashMismatch(symbol, hash string) report.Finding {
	return lockHashMismatch.finding(symbol, "is locked to "+hash+", which does not match what the index serves")
}

// LockHashChanged is the finding for a hash that replaces another of the same version.
func LockHashChanged(symbol, hash string) report.Finding {
	return lockHashChanged.finding(symbol, "keeps its version, but its hash changes to "+hash)
}

// SourceMoved is the finding for a package that has a new source.
func SourceMoved(name, from, to string) report.Finding {
	return sourceMoved.finding(name, "moves from "+from+" to "+to)
}

// SourceAdded is the finding for a further index that may serve a package.
func SourceAdded(name, index string) report.Finding {
	return sourceMoved.finding(name, "may now also be installed from "+index)
}
