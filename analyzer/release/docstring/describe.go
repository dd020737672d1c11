package docstring

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// Docs holds the docstrings of one module's resources, functions and nested types, by their names.
type Docs map[string]string

// Read parses a module again, since the model of a release keeps no docstring.
func Read(api *sdk.API, module string) Docs {
	docs := Docs{}
	api.InspectEach([]string{module}, func(_ string, tree *syntax.Module) {
		for name, found := range documented(module, tree) {
			docs[strings.Clone(name)] = strings.Clone(found.text)
		}
	})
	return docs
}

// Description is what a docstring says of one input.
type Description string

// Describe returns the description of an input. It is empty if there is none.
func (d Docs) Describe(owner, input string) Description {
	_, params := doc{text: d[owner]}.split()
	for _, param := range params {
		if param.param == input {
			return Description(param.text)
		}
	}
	return ""
}

// Default returns the one value that is given as the default, without quotes, or "".
func (d Description) Default() string { return statedDefault(string(d)) }

// Notice returns the sentences that deprecate the input, or "".
func (d Description) Notice() string { return statedDeprecation(string(d)) }

// RulesOut reports whether the description lists the valid values, and lacks this one.
func (d Description) RulesOut(value string) bool {
	return statedValues(string(d)) != nil && !strings.Contains(string(d), value)
}
