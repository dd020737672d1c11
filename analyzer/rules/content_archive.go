package rules

import (
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules ask whether the archive is what a build tool makes.

var ambiguousArchive = Rule{
	ID: "ambiguous-archive", Level: report.Critical,
	Explanation: "The archive can be read in more than one way, or writes where it should not, so an installer may get other files than the ones compared here. Build tools do not make such archives.",
	Advice:      "Do not install it. Tell the publisher and the index.",
	Check: func(p *Pass) {
		for _, ambiguity := range p.Contents.Ambiguities {
			p.report(found{symbol: ambiguity.Name, message: ambiguity.Reason, identity: []string{ambiguity.Kind, ambiguity.Detail}})
		}
	},
}

var recordMismatch = Rule{
	ID: "record-mismatch", Level: report.Critical,
	Explanation: "A file does not have the hash that the wheel's own RECORD gives it, so it was changed or added after the wheel was built. Installers do not check this.",
	Advice:      "Read the file's diff, and compare it with the provider's repository at the release's tag.",
	Check: func(p *Pass) {
		for _, fault := range p.Contents.RecordFaults {
			finding := inFile(fault.Path, 0, recordFaults[fault.Kind], string(fault.Kind), string(fault.Content[:]))
			if fault.Kind == NoRecord {
				finding.origin = report.Origin{} // the wheel is not one of its own files
			}
			p.report(finding)
		}
	},
}

var recordFaults = map[RecordFaultKind]string{
	NoRecord:  "has no RECORD",
	NoHash:    "has no hash in the wheel's RECORD",
	WeakHash:  "has a weak or unknown kind of hash in the wheel's RECORD",
	WrongHash: "does not have the hash that the wheel's RECORD gives it",
}
