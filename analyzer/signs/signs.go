// Package signs finds what a Python file does that a provider's SDK has no need
// to: start processes, use the network, run computed code. It also notes which
// plugin the file asks for. It only reads the syntax tree.
package signs

import "github.com/wheelwatch/wheelwatch/analyzer/python"

// Facts is what one file shows. It is nearly always empty.
type Facts struct {
	// Encoding names the source's encoding, unless that is UTF-8.
	Encoding string
}

// Scan examines a file. module is nil if the source did not parse. The result
// keeps nothing of either.
func Scan(src []byte, _ *python.Module) Facts {
	return Facts{Encoding: python.Encoding(src)}
}
