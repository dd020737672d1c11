// Package fix turns uses into edits.
//
// A wrong fix is worse than none, so an edit is first only a candidate. The programs
// that run the edited files are judged again with all candidates made (rejudge.go),
// and one that brings a new hit is withdrawn.
//
// # An example
//
// Suppose that the new release moves Zone from network to dns, and renames its input ttl.
//
//		from pulumi_demo import network
//		network.Zone("a", ttl=60)
//
//	 1. The one hit is the name Zone. It lies in the mention network.Zone, which
//	    package successor says is now dns.Zone. The candidate edits the mention, and
//	    wants dns imported (names.go).
//	 2. The imports follow from all the candidates of a file. No other mention needs
//	    network, so dns takes its place (imports.go).
//	 3. The edited code is judged, and ttl= is a new hit: the judge could not look
//	    into a call of a class that was gone. That hit is traced back to the file as
//	    stored, where it gets edits of its own (members.go). They join the candidate
//	    that brought it. Without any, that candidate would be withdrawn (settle.go).
//	 4. The next judgement finds no new hit, and the candidate becomes the use's Fix.
//
// Every offset is one of the file as stored, and edits only insert ASCII. So all
// other bytes stay, whatever the encoding and the line ends.
//
// values.go changes a value's shape, sharing.go asks who else sees a key, and
// stack.go edits config. [Patch] and [Write] deliver the result.
package fix
