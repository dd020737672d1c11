// Package manifest finds out what a repository installs, and what a proposal
// moves, by reading its dependency files. It runs none of them, and asks no index.
//
// A line that changed is not yet an upgrade. One package is often written down
// several times, as a range in pyproject.toml, a version in uv.lock and a pin in
// an exported requirements.txt, and only one of those decides what is installed.
// So the work has three steps:
//
//  1. Read the files (read*.go, with one format_*.go for each kind). Each file
//     becomes a list of entries, one for each mention of a watched package,
//     with the files that it includes and the indexes that it names.
//  2. Resolve the environments of each tree (resolve*.go). Includes are followed,
//     and each entry becomes a [Declaration] that knows its index and its
//     strength: a lock beats a pin, and a pin beats a range. The declarations
//     that compete in one folder make an [Environment].
//  3. Compare the base's environments with the head's (compare*.go). Each old
//     declaration is matched with a new one, and a pair that differs is a [Move].
//
// [Environments] takes the first two steps on one tree, and [Compare] takes all three.
//
// # Example
//
//	                         base               head
//	infra/pyproject.toml     pulumi-aws>=6      pulumi-aws>=7
//	infra/uv.lock            pulumi-aws 6.83.0  pulumi-aws 7.1.0
//	infra/old/Pipfile.lock   pulumi-aws 5.0.0   pulumi-aws 5.0.0
//
// Step 1 gives three entries on each side. Step 2 makes two environments: "infra",
// where the lock decides because it satisfies the range, and "infra/old". Step 3
// finds one move, from 6.83.0 to 7.1.0, declared in both files of "infra". It
// governs the code under infra, but not that under infra/old, which installs its
// own version. Had the lock stayed at 6.83.0, it would contradict ">=7", and the
// move would be from 6.83.0 to that range.
//
// # Terms
//
// A watched package is one whose moves are reviewed. An installation is one file
// that an installer could be given, its root, with all that it includes. A file's
// home is the folder whose code it is for: its own, unless it is kept aside in a
// folder such as requirements/.
//
// # Moves that no dependency file shows
//
// Code can go to another environment (compare_switched.go), and a pip command can
// install over a pin (compare_overwritten.go). Both are moves too.
//
// # What is not read
//
// A version can be written anywhere, so no list of formats is complete. Under the
// readers lies a safety net (mention.go): a changed line that gives a watched
// package another version is read as a pin, or else is a gap. So is a file that
// cannot be parsed. Package coverage decides which gaps could hide a move (gaps.go).
package manifest
