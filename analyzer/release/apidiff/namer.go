package apidiff

import "github.com/wheelwatch/wheelwatch/analyzer/release/sdk"

// Namer names a release's definitions as the changes of [Compare] do, for a
// package that finds changes of its own. It is not safe for concurrent use.
type Namer struct {
	groups *grouping
}

// NewNamer reads nothing until it is asked.
func NewNamer(api *sdk.API) Namer { return Namer{newGrouping(indexAPI(api))} }

// Spell writes a name as programs do, without the root package: "s3.Bucket".
func (n Namer) Spell(definition sdk.Ref) string { return n.groups.spell(definition) }

// Group returns the resource or function that a definition is reached through.
func (n Namer) Group(symbol sdk.Symbol) string { return n.groups.of(symbol) }
