package apidiff

import (
	"fmt"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// likeness reduces a name to what survives a change of number, case or underscores.
func likeness(name string) string {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	if stem, found := strings.CutSuffix(name, "ies"); found {
		return stem + "y"
	}
	return strings.TrimRight(name, "es")
}

// newcomers are the members that only the new release has, indexed by the
// clues that could tie a removed member to one of them.
type newcomers struct {
	all    []*sdk.Field
	byClue map[clue]*sdk.Field
	isEnum bool
}

type clue struct {
	evidence report.Evidence
	text     string
}

func cluesOf(field *sdk.Field, isEnum bool) []clue {
	identity := field.Wire
	if isEnum && !field.Computed {
		identity = field.Default
	}
	return []clue{{report.SameIdentity, identity}, {report.SimilarName, likeness(field.Name)}}
}

func indexNewcomers(added []*sdk.Field, isEnum bool) newcomers {
	index := map[clue]*sdk.Field{}
	for _, field := range added {
		for _, found := range cluesOf(field, isEnum) {
			if _, taken := index[found]; !taken && found.text != "" {
				index[found] = field
			}
		}
	}
	return newcomers{added, index, isEnum}
}

func (n newcomers) successorOf(old *sdk.Field) (*sdk.Field, report.Evidence) {
	for _, found := range cluesOf(old, n.isEnum) {
		if successor := n.byClue[found]; successor != nil {
			return successor, found.evidence
		}
	}
	return n.onlyRelative(old), report.RelatedName
}

// onlyRelative looks among a few newcomers only. Among many, some name would
// be related by chance.
func (n newcomers) onlyRelative(old *sdk.Field) (relative *sdk.Field) {
	const few = 8
	if n.isEnum || len(n.all) > few || old.Type.Unstated {
		return nil
	}
	for _, field := range n.all {
		if !addsWords(old.Name, field.Name) && !addsWords(field.Name, old.Name) {
			continue
		}
		if relative != nil || field.Type.String() != old.Type.String() {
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
	var orphans []*draft
	for _, change := range d.changes {
		if change.Kind == report.Gone && change.Successor == nil && (isDefinition(change) || len(change.tokens) > 0) {
			orphans = append(orphans, change)
		}
	}
	if len(orphans) == 0 {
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
		for _, found := range d.next.nameClues(symbol) {
			offer(found, symbol.Ref)
		}
	}
	for _, resource := range d.resourcesNear(modules, orphans) {
		offer(clue{report.SameIdentity, resource.Resource.Token}, resource.Ref)
		for _, alias := range resource.Resource.Aliases {
			offer(clue{report.Alias, alias}, resource.Ref)
		}
	}
	for _, orphan := range orphans {
		if orphan.Subject == report.Module {
			d.adoptPackage(orphan, index)
		} else {
			d.adopt(orphan, index)
		}
	}
}

func (d *differ) successorAt(definition sdk.Ref, evidence report.Evidence) *report.Successor {
	return &report.Successor{Symbol: d.next.spell(definition), Definition: definition, Evidence: evidence}
}

func isDefinition(change *draft) bool {
	isTopLevel := change.Subject == report.Resource || change.Subject == report.Function || change.Subject == report.Class || change.Subject == report.ConfigKey
	return isTopLevel && subjectOf(change.about) == change.Subject
}

func (d *differ) adopt(orphan *draft, index map[clue]sdk.Ref) {
	clues := d.old.nameClues(orphan.about)
	if isResource(orphan.about) {
		token := orphan.about.Class.Resource.Token
		clues = append([]clue{{report.SameIdentity, token}, {report.Alias, token}}, clues...)
	}
	for _, found := range clues {
		if successor, known := index[found]; known && found.text != "" {
			orphan.Successor = d.successorAt(successor, found.evidence)
			return
		}
	}
}

// adoptPackage names the package that has aliases for most of a removed one's resources.
func (d *differ) adoptPackage(orphan *draft, index map[clue]sdk.Ref) {
	votes := map[sdk.Ref]int{}
	for _, token := range orphan.tokens {
		successor, known := index[clue{report.Alias, token}]
		if !known {
			continue
		}
		pkg := sdk.Ref{Module: d.next.home(successor).Module}
		if votes[pkg]++; 2*votes[pkg] > len(orphan.tokens) {
			orphan.Successor = &report.Successor{Symbol: withoutRoot(pkg), Definition: pkg, Evidence: report.Alias}
			return
		}
	}
}

// nameClues tie a definition to one of a like name in its package, or, for
// hand-written code, to one of the same name anywhere. Providers reuse names
// such as Account from service to service, so there that would mean nothing.
func (s *side) nameClues(symbol sdk.Symbol) []clue {
	form := fmt.Sprint(subjectOf(symbol), " ")
	clues := []clue{{report.SimilarName, form + s.home(symbol.Ref).Module + " " + likeness(symbol.Ref.Name)}}
	if isInvoke(symbol) {
		// get_zones is another lookup than get_zone, not its new name.
		clues[0].text += symbol.Ref.Name[len(strings.TrimRight(symbol.Ref.Name, "s")):]
		return append(clues, clue{report.SameIdentity, symbol.Function.Token})
	}
	if symbol.Function != nil || symbol.Class != nil && symbol.Class.Kind == sdk.Plain {
		clues = append(clues, clue{report.Moved, form + symbol.Ref.Name})
	}
	return clues
}

// resourcesNear lists the new resources in changed modules, and beside removed ones.
func (d *differ) resourcesNear(modules []string, orphans []*draft) (resources []*sdk.Class) {
	seen := map[string]bool{}
	collect := func(name string) {
		if module := d.next.Module(name); module != nil && !seen[name] {
			seen[name] = true
			for symbol := range module.Defined() {
				if isResource(symbol) {
					resources = append(resources, symbol.Class)
				}
			}
		}
	}
	packages := map[string]bool{}
	for _, orphan := range orphans {
		name := sdk.Parent(orphan.about.Ref.Module)
		if orphan.Subject != report.Resource || packages[name] || !d.next.HasModule(name) {
			continue
		}
		packages[name] = true
		for _, sibling := range d.next.Module(name).Stars {
			collect(sibling)
		}
	}
	for _, name := range modules {
		collect(name)
	}
	return resources
}
