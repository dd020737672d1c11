// Package github is the bot's client for GitHub's REST API.
//
// go-github's services make the calls. This package adds what they leave to
// their caller: which failures may be repeated, GitHub's limits, and reading a
// commit in few requests. A review goes like this:
//
//	repository := app.Installation(id).Repository("acme/infra")
//	pull, err := repository.PullRequest(ctx, 7)
//	comparison, err := repository.ComparePull(ctx, pull)
//	files, err := comparison.Head.Read(ctx, []string{"uv.lock"})
//	comment, err := repository.CreateComment(ctx, 7, text)
//
// [TokenRepository] gives the same client to a program that has a token and no App.
//
// # A request's way
//
// Each call passes down through four layers:
//
//   - api (api.go) holds it back during a rate limit, and repeats it after a
//     short fault if that is harmless. Creating a comment is never repeated.
//   - go-github builds the request and decodes the reply.
//   - A transport adds the credentials: the App's JWT, or a token.
//   - wire (wire.go) sends it, and turns every failure into an [*Error] of a
//     kind such as [ErrRateLimited] or [ErrTransient].
//
// # Reading a commit
//
// An installation has 5,000 requests an hour, so a review cannot ask for each
// file. The commit is listed once, which gives each file's SHA (listing.go). A
// few files are then fetched as blobs (objects.go), and many from the commit's
// tarball (archive.go). Content is kept under the SHA that it hashes to. So the
// base and the head share what they have in common, and a file that the tarball
// altered or left out is noticed, and fetched as a blob.
//
// Nothing large comes into memory before the budget has been charged for it. A
// tarball's files and a long listing (entries.go) wait on disk (spool.go).
package github
