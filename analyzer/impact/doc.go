// Package impact says what an upgrade does to a repository: which ranges of its
// files each finding touches, and whether the proposal is to blame.
//
// [Judge] takes a loaded program and one upgrade through five steps:
//
//  1. Package program gives the files that the upgrade's environment governs.
//  2. Package judge follows those that import the package, and says of each use
//     whether the new release rejects it, and whether the old one did too.
//  3. The files of stacks are searched for the provider's settings (stack.go).
//  4. What both releases reject is looked for in the base (base.go).
//  5. What was not read is accounted for (gaps.go).
//
// Take a proposal that moves pulumi-tls from 4 to 5, and adds the third line:
//
//	tls.CertRequest("a", key_algorithm="RSA")
//	tls.PrivateKey("b", algorithm="RSA", bits=2048)
//	tls.PrivateKey("c", algorithm="RSA", size=2048)
//
// Release 4 accepted key_algorithm, so line 1 is a hit, under the finding that
// says it was removed. Neither release has bits or size. Judging the base on
// release 4 finds line 2 again, so that one is already broken and fails nothing.
// Line 3 has no counterpart there, and is a hit. No change between the releases
// explains those two, so each gets a finding of its own.
package impact
