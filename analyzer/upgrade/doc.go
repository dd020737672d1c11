// Package upgrade takes a dependency that a pull request moves, and finds the
// release files to compare.
//
// Package manifest, below this one, reads two trees and lists the moves. For
//
//	base: pulumi-aws>=6,<7
//	head: pulumi-aws==7.0.0 --hash=sha256:4f1c…
//
// [Resolver.Resolve] then
//
//  1. checks that the package still comes from the same place (sources.go);
//  2. asks the index what it lists, and works out that the base's range stands
//     for 6.83.2 (resolve.go);
//  3. keeps the files of each release that its hashes allow, and notes the hashes
//     that fit no file (locks.go);
//  4. downloads every file of 7.0.0 that an installer could choose, each with the
//     most similar file of 6.83.2 (files.go).
//
// The result is a [Resolved]: pairs of files on disk, and the facts that the
// rules on versions, listings, locks and sources need. Nothing here opens a release.
package upgrade
