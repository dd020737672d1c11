package rules

import (
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/sdk"
)

var apiRules []Rule

// CheckAPI compares two releases' APIs, given the installed paths of the files
// that differ. For a newly added provider, old is nil.
func CheckAPI(_, _ *sdk.API, _ []string) ([]report.Finding, []report.Addition) {
	return nil, nil
}
