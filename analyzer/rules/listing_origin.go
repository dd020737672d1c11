package rules

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules ask whether the file that will be installed is the one that was published.

var indexHashMismatch = Rule{
	ID: "index-hash-mismatch", Level: report.Critical,
	Explanation: "The downloaded file does not have the hash that the index lists for it, so it was replaced or damaged on the way.",
	Advice:      "Do not install it. Compare the index's copy with the publisher's, and check any mirror or proxy in between.",
	Check: func(p *Pass) {
		for _, filename := range p.Listing.MismatchedFiles {
			p.report(found{symbol: filename, message: "does not match the hash that the index lists"})
		}
	},
}

var lockHashMismatch = Rule{
	ID: "lock-hash-mismatch", Level: report.Critical,
	Explanation: "The lock has a hash that the index's file does not match. Whoever wrote the lock saw another file, or edited the hash.",
	Advice:      "Regenerate the lock from your own index, and find out where the other hash came from.",
	Check: func(p *Pass) {
		for _, hash := range p.Lock.Mismatched {
			p.report(found{
				symbol: cmp.Or(hash.Filename, p.Package), identity: []string{hash.Algorithm, hash.Digest},
				message: "is locked to " + hash.String() + ", which does not match what the index serves",
			})
		}
	},
}

var lockHashChanged = Rule{
	ID: "lock-hash-changed", Level: report.Critical,
	Explanation: "The version is the same but its hash is not. A published file should never change.",
	Advice:      "Find out who replaced the file, and why, before you install it.",
	Check: func(p *Pass) {
		for _, hash := range p.Lock.Changed {
			p.report(found{
				symbol: cmp.Or(hash.Filename, p.Package), identity: []string{hash.Algorithm, hash.Digest},
				message: "keeps its version, but its hash changes to " + hash.String(),
			})
		}
	},
}

var lockHashLost = Rule{
	ID: "lock-hash-lost", Level: report.Critical,
	Explanation: "The lock had a hash for a file and now has none, so the installer takes whatever is served under that name.",
	Advice:      "Regenerate the lock, and find out who removed the hash.",
	Check: func(p *Pass) {
		for _, file := range p.Lock.Lost {
			p.report(found{symbol: cmp.Or(file.Filename, p.Package), message: "no longer has a hash in the lock", identity: []string{file.Address}})
		}
	},
}

var lockAddressUnlisted = Rule{
	ID: "lock-address-unlisted", Level: report.Critical,
	Explanation: "The lock gives a file no hash, and an address that the index does not list. The installer fetches it from there, so it need not be the file that was compared.",
	Advice:      "Regenerate the lock from your own index, and find out where the address came from.",
	Check: func(p *Pass) {
		for _, file := range p.Lock.Unlisted {
			p.report(found{
				symbol: cmp.Or(file.Filename, p.Package), identity: []string{file.Address},
				message: "is locked with no hash to " + clipped(file.Address) + ", which the index does not list",
			})
		}
	},
}

var sourceMoved = Rule{
	ID: "source-moved", Level: report.Critical,
	Explanation: "The package now comes, or may come, from another index, or from a path, a repository or an address. The same name there can be other code.",
	Advice:      "Check that you trust the new source.",
	Check: func(p *Pass) {
		if move := p.Sources.Moved; move != nil {
			p.report(found{
				symbol: p.Package, message: "moves from " + move.Base.String() + " to " + move.Head.String(),
				identity: []string{string(move.Base.Kind), move.Base.Location, string(move.Head.Kind), move.Head.Location},
			})
		}
		for _, index := range p.Sources.AddedIndexes {
			p.report(found{
				symbol: p.Package, message: "may now also be installed from " + index.String(),
				identity: []string{string(index.Kind), index.Location},
			})
		}
	},
}
