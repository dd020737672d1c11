package rules

import (
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// useRejected is about the code and not the release, so its uses alone decide the verdict.
var useRejected = Rule{
	ID: "use-rejected", Level: report.Note,
	Explanation: "The new release rejects a line, and no difference between the two releases explains it. The line is a hit if this change wrote it or made it wrong. If it was broken in the same way before, it fails nothing.",
	Advice:      "Correct the line against the new release's documentation.",
	Check: func(p *Pass) {
		for _, rejection := range p.Rejections {
			name := bind.LastPart(rejection.Symbol)
			message, action := "is not accepted by this release", "Correct "+Code(name)
			switch rejection.Reason {
			case report.NoSuchName:
				message = "does not exist in this release"
			case report.NoSuchInput:
				message, action = "is not an input in this release", "Correct or remove "+Code(name+"=")
			case report.MissingInput:
				message, action = "is required by this release", "Set "+Code(name+"=")
			case report.NoSuchOutput:
				message = "is not an output in this release"
			case report.WrongShape:
				message, action = "has another shape in this release", "Match the type of "+Code(name)
			case report.NoSuchValue:
				message, action = "has no member with this value in this release", "Pass a value that "+Code(name)+" has"
			case report.TooManyArguments:
				message, action = "takes fewer arguments by position in this release", "Pass the arguments of "+Code(name)+" by keyword"
			case report.CannotImport:
				message, action = "raises when it is imported in this release", "Stop importing "+Code(name)+", or take another release"
			case report.AlwaysRaises:
				message, action = "raises whatever it is given in this release", "Stop calling "+Code(name)+", or take another release"
			case report.NoSuchSetting:
				message, action = "is not a config key in this release", "Correct or remove "+Code(name)
			}
			// Each is kept, however many there are, since lines are listed under it.
			p.keep(found{symbol: rejection.Symbol, message: message, action: action, identity: []string{string(rejection.Reason)}})
		}
	},
}

// Rejected returns the one finding that [Run] gives for a rejection.
func Rejected(symbol string, reason report.Rejection) report.Finding {
	return Run(Facts{Rejections: []Rejection{{symbol, reason}}})[0]
}
