// Package apidiff walks the APIs of two releases side by side and lists what
// changed, with one report.Change for each cause however many twins repeat it.
package apidiff

import (
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// draft is a change while the comparison may still add to it.
type draft struct {
	report.Change
	// rank is that of the twin that gave the Symbol.
	rank int
	// about is the old class or function concerned.
	about sdk.Symbol
	// tokens are those of a removed package's resources.
	tokens []string
	// dropped are the old types that this change may have left unused.
	dropped []*sdk.Type
}
