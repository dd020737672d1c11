package apidiff

import (
	"fmt"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// newMembers are the members that only the new release has, indexed by the
// clues that could tie a removed member to one of them.
type newMembers struct {
	all    []*sdk.Field
	byClue map[clue]*sdk.Field
	isEnum bool
}

// clue is a text that a removed thing and its successor would share, such as a token.
type clue struct {
	evidence report.Evidence
	text     string
}

func cluesOf(field *sdk.Field, isEnum bool) []clue {
	identity := field.Wire
	if isEnum && !field.Computed {
		identity = field.Default
	}
	return []clue{{report.SameIdentity, identity}, {report.SimilarName, codegen.LooseName(field.Name)}}
}

func indexNewMembers(added []*sdk.Field, isEnum bool) newMembers {
	index := map[clue]*sdk.Field{}
	for _, field := range added {
		for _, found := range cluesOf(field, isEnum) {
			if _, taken := index[found]; !taken && found.text != "" {
				index[found] = field
			}
		}
	}
	return newMembers{added, index, isEnum}
}

func (n newMembers) successorOf(oldField *sdk.Field) (*sdk.Field, report.Evidence) {
	for _, found := range cluesOf(oldField, n.isEnum) {
		if successor := n.byClue[found]; successor != nil {
			return successor, found.evidence
		}
	}
	return n.onlyRelatedName(oldField), report.RelatedName
}

// onlyRelatedName looks among a few new members only. Among many, some name would
// be related by chance.
func (n newMembers) onlyRelatedName(oldField *sdk.Field) (relative *sdk.Field) {
	const few = 8
	if n.isEnum || len(n.all) > few || oldField.Type.Unstated {
		return nil
	}
	for _, field := range n.all {
		if !addsWords(oldField.Name, field.Name) && !addsWords(field.Name, oldField.Name) {
			continue
		}
		if relative != nil || field.Type.String() != oldField.Type.String() {
			return nil
		}
		relative = field
	}
	return relative
}

// addsWords reports whether one snake_case name is another with at most as many words again.
func addsWords(short, long string) bool {
	const longest = 128
	if len(short) >= len(long) || len(long) > longest {
		return false
	}
	wanted, words := strings.Split(short, "_"), strings.Split(long, "_")
	found := 0
	for _, word := range words {
		if found < len(wanted) && word == wanted[found] {
			found++
		}
	}
	return found == len(wanted) && len(words) <= 2*found
}

// findSuccessors looks for what replaces each removed resource, function and class.
func (d *differ) findSuccessors(modules []string) {
	var unreplaced []*pending
	for _, change := range d.changes {
		if change.Kind == report.Gone && change.Successor == nil && (isDefinition(change) || len(change.tokens) > 0) {
			unreplaced = append(unreplaced, change)
		}
	}
	if len(unreplaced) == 0 {
		return
	}

	index := map[clue]sdk.Ref{}
	offer := func(found clue, successor sdk.Ref) {
		// Of several API versions that share an alias, the default has the shortest name.
		if known, taken := index[found]; !taken || len(successor.Module) < len(known.Module) {
			index[found] = successor
		}
	}
	for _, symbol := range d.added {
		for _, found := range d.new.nameClues(symbol) {
			offer(found, symbol.Ref)
		}
	}
	for _, resource := range d.resourcesNear(modules, unreplaced) {
		offer(clue{report.SameIdentity, resource.Resource.Token}, resource.Ref)
		for _, alias := range resource.Resource.Aliases {
			offer(clue{report.Alias, alias}, resource.Ref)
		}
	}
	for _, removed := range unreplaced {
		if removed.Subject == report.Module {
			d.findSuccessorPackage(removed, index)
		} else {
			d.findSuccessor(removed, index)
		}
	}
}

func (d *differ) successorAt(definition sdk.Ref, evidence report.Evidence) *report.Successor {
	return &report.Successor{Symbol: d.new.spell(definition), Definition: definition, Evidence: evidence}
}

func isDefinition(change *pending) bool {
	isTopLevel := change.Subject == report.Resource || change.Subject == report.Function || change.Subject == report.Class || change.Subject == report.ConfigKey
	return isTopLevel && subjectOf(change.oldOwner) == change.Subject
}

func (d *differ) findSuccessor(removed *pending, index map[clue]sdk.Ref) {
	clues := d.old.nameClues(removed.oldOwner)
	if removed.oldOwner.IsResource() {
		token := removed.oldOwner.Class.Resource.Token
		clues = append([]clue{{report.SameIdentity, token}, {report.Alias, token}}, clues...)
	}
	for _, found := range clues {
		if successor, known := index[found]; known && found.text != "" {
			removed.Successor = d.successorAt(successor, found.evidence)
			return
		}
	}
}

// findSuccessorPackage names the package that has aliases for most of a removed one's resources.
func (d *differ) findSuccessorPackage(removed *pending, index map[clue]sdk.Ref) {
	votes := map[sdk.Ref]int{}
	for _, token := range removed.tokens {
		successor, known := index[clue{report.Alias, token}]
		if !known {
			continue
		}
		pkg := sdk.Ref{Module: d.new.publicName(successor).Module}
		if votes[pkg]++; 2*votes[pkg] > len(removed.tokens) {
			removed.Successor = &report.Successor{Symbol: withoutRoot(pkg), Definition: pkg, Evidence: report.Alias}
			return
		}
	}
}

// nameClues tie a definition to one of a like name in its package, or, for
// hand-written code, to one of the same name anywhere. Providers reuse names
// such as Account from service to service, so there that would mean nothing.
func (a *indexedAPI) nameClues(symbol sdk.Symbol) []clue {
	form := fmt.Sprint(subjectOf(symbol), " ")
	clues := []clue{{report.SimilarName, form + a.publicName(symbol.Ref).Module + " " + codegen.LooseName(symbol.Ref.Name)}}
	if isInvoke(symbol) {
		// get_zones is another lookup than get_zone, not its new name.
		clues[0].text += symbol.Ref.Name[len(strings.TrimRight(symbol.Ref.Name, "s")):]
		return append(clues, clue{report.SameIdentity, symbol.Function.Token})
	}
	if symbol.Function != nil || (symbol.Class != nil && symbol.Class.Kind == sdk.Plain) {
		clues = append(clues, clue{report.Moved, form + symbol.Ref.Name})
	}
	return clues
}

// resourcesNear lists the new resources in changed modules, and beside removed ones.
func (d *differ) resourcesNear(modules []string, unreplaced []*pending) (resources []*sdk.Class) {
	seen := map[string]bool{}
	collect := func(name string) {
		if !seen[name] {
			seen[name] = true
			for _, resource := range d.new.resourcesIn(name) {
				resources = append(resources, resource.Class)
			}
		}
	}
	packages := map[string]bool{}
	for _, removed := range unreplaced {
		name := bind.Parent(removed.oldOwner.Ref.Module)
		if removed.Subject != report.Resource || packages[name] || !d.new.HasModule(name) {
			continue
		}
		packages[name] = true
		for _, sibling := range d.new.Module(name).Stars {
			collect(sibling)
		}
	}
	for _, name := range modules {
		collect(name)
	}
	return resources
}
