package fix

import (
	"context"
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/successor"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Options say which fixes are wanted.
type Options struct {
	// Unsafe says that safe and unsafe fixes will be made together. Otherwise the
	// safe ones stand alone, and an unsafe one may overlap them in an import.
	Unsafe bool
	// Deprecated also mends the uses of deprecated names that have a safe successor.
	Deprecated bool
}

// Wants reports whether a use is one to mend.
func (o Options) Wants(use report.Use) bool {
	return use.IsHit() || (o.Deprecated && use.Effect == report.Deprecated && use.Suppression == "")
}

// Upgrade is one upgrade whose uses have been found.
type Upgrade struct {
	Old, New *sdk.API
	Findings []report.Finding
	// Ignores reports whether the settings leave a finding out.
	Ignores func(report.Finding) bool
	// Graph is the code that was judged.
	Graph *program.Graph
	// IsShared reports whether a project that is not upgraded also runs a file.
	IsShared func(*program.File) bool
	// Rejudge judges the code with other content for some files, and returns the findings that have uses.
	// If around has any paths, only the programs that may run one of them are judged.
	Rejudge func(ctx context.Context, edited map[string][]byte, around map[string]bool) ([]report.Finding, error)
}

// Propose gives a Fix to each wanted use that has one, and corrects the advice of
// their findings. It changes no file. An error is one of Rejudge.
func Propose(ctx context.Context, upgrade Upgrade, options Options) error {
	p := newProposer(upgrade, options)
	candidates := p.candidates()
	var err error
	if options.Unsafe {
		err = p.settle(ctx, candidates, func(*candidate) bool { return true })
	} else if err = p.settle(ctx, candidates, (*candidate).isSafe); err == nil {
		err = p.settle(ctx, candidates, func(*candidate) bool { return true })
	}
	// A successor is still the one to write where the code around it needs more than edits.
	for _, c := range candidates {
		for _, use := range c.uses {
			if c.replaced.Ref.Name != "" {
				p.advice[use] = c.actions[0]
			}
		}
	}
	for i := range upgrade.Findings {
		p.advise(&upgrade.Findings[i])
	}
	return err
}

// proposer is the work on one upgrade.
type proposer struct {
	Upgrade
	options Options
	// removed finds the successors of what is gone, and deprecated those of what the new release still has.
	removed, deprecated *successor.Finder
	files               map[string]*program.File
	sources             map[string]*source
	// uses holds all the uses of each file by where they start, wanted or not.
	uses map[string]map[int][]foundUse
	// claimed holds the keys that an edit gives to a call or a dict, and where that edit starts.
	claimed map[claim]int
	// advice says what to do for a use that gets no edit, where its finding would mislead.
	advice map[*report.Use]action
	// actions holds what each fix does.
	actions map[*report.Fix]action
	// namedElsewhere holds the answers of isNamedElsewhere.
	namedElsewhere map[string]bool
	// settled holds the candidates that have become fixes.
	settled map[*candidate]bool
	// areSafeSettled says that a candidate which is made from now on needs an unsafe one.
	areSafeSettled bool
}

// foundUse is a use with the finding that it stands under.
type foundUse struct {
	*report.Use
	finding  *report.Finding
	isWanted bool
}

func newProposer(upgrade Upgrade, options Options) *proposer {
	p := &proposer{
		Upgrade: upgrade, options: options, files: map[string]*program.File{}, sources: map[string]*source{},
		uses: map[string]map[int][]foundUse{}, claimed: map[claim]int{}, settled: map[*candidate]bool{},
		advice: map[*report.Use]action{}, actions: map[*report.Fix]action{}, namedElsewhere: map[string]bool{},
	}
	for _, file := range slices.Concat(upgrade.Graph.Sources, upgrade.Graph.Stacks) {
		p.files[file.Path] = file
	}
	var changes []*report.Change
	for i := range upgrade.Findings {
		finding := &upgrade.Findings[i]
		if finding.Change != nil {
			changes = append(changes, finding.Change)
		}
		for j := range finding.Uses {
			use := &finding.Uses[j]
			if p.files[use.Path] == nil {
				continue // a line of a dependency file
			}
			if use.Effect == report.Deprecated && !use.HasPlace() {
				use.Place = p.placeOfDeprecation(*use, finding.Change)
			}
			if p.uses[use.Path] == nil {
				p.uses[use.Path] = map[int][]foundUse{}
			}
			found := foundUse{use, finding, options.Wants(*use) && !upgrade.Ignores(*finding)}
			p.uses[use.Path][use.Bytes.Start] = append(p.uses[use.Path][use.Bytes.Start], found)
		}
	}
	p.removed, p.deprecated = successor.NewFinder(upgrade.Old, upgrade.New, changes), successor.NewFinder(upgrade.New, upgrade.New, nil)
	return p
}

// placeOfDeprecation finds in the new release what both releases deprecate. No change gives that a place.
func (p *proposer) placeOfDeprecation(use report.Use, change *report.Change) report.Place {
	place := report.Place{Member: change.Member, Access: report.Passed, Kind: report.NowDeprecated}
	symbol := bind.Parent(change.Symbol)
	if change.Member == "" {
		symbol, place.Access = change.Symbol, report.Named
	} else if use.Syntax == report.AttributeSyntax {
		place.Access = report.Read
	}
	place.Owner = p.definition(symbol).Ref
	return place
}

// definition finds a class or a function of the new release by its symbol, which lacks the root package.
func (p *proposer) definition(symbol string) sdk.Symbol {
	for _, root := range p.New.Roots() {
		if found, exists := resolve(p.New, root+"."+symbol); exists && found.Module == nil {
			return found
		}
	}
	return sdk.Symbol{}
}

// source returns a Python file, or nil for any other path.
func (p *proposer) source(path string) *source {
	s, isKnown := p.sources[path]
	if file := p.files[path]; !isKnown && file != nil && !program.HoldsSettings(path) {
		if tree := file.Syntax(); tree != nil {
			s = newSource(file, tree)
		}
		p.sources[path] = s
	}
	return s
}

func (p *proposer) original(path string) []byte { return p.files[path].Data }

// candidates proposes edits for all the wanted uses.
func (p *proposer) candidates() (candidates []*candidate) {
	for _, path := range slices.Sorted(maps.Keys(p.uses)) {
		var members []*candidate
		hasNames := false
		for _, start := range slices.Sorted(maps.Keys(p.uses[path])) {
			wanted := slices.DeleteFunc(slices.Clone(p.uses[path][start]), func(use foundUse) bool { return !use.isWanted })
			hasNames = hasNames || slices.ContainsFunc(wanted, isAboutName)
			members = append(members, p.mendAlike(slices.DeleteFunc(wanted, isAboutName))...)
		}
		if hasNames && p.source(path) != nil {
			candidates = append(candidates, p.mendNames(p.source(path))...)
		}
		candidates = append(candidates, joinNeighbours(members)...)
	}
	for _, c := range candidates {
		if p.IsShared(p.files[c.path]) {
			c.check(checkOtherProjects)
		}
	}
	// What still works is moved only where that is safe.
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return !c.isSafe() && c.isOnlyForDeprecation() })
}

func (c *candidate) isOnlyForDeprecation() bool {
	return len(c.uses) > 0 && !slices.ContainsFunc(c.uses, (*report.Use).IsHit)
}

// isAboutName tells the use of a module, class, function or enum member from that of an input or output.
func isAboutName(use foundUse) bool {
	isNamed := use.HasPlace() && use.Place.Access == report.Named
	return use.Rejection == report.NoSuchName || (use.Effect == report.Deprecated && isNamed)
}

// mendAlike proposes edits for the uses that start at one place. A key that several
// calls reject is a use for each of them, and gets an edit only if all agree on it.
func (p *proposer) mendAlike(uses []foundUse) []*candidate {
	var calls []report.Call
	for _, use := range uses {
		calls = append(calls, use.Calls...)
	}
	var candidates []*candidate
	for _, use := range uses {
		c := p.mendMember(use.Use, calls)
		if c == nil && use.Syntax != report.CallSyntax {
			return nil
		}
		if c != nil {
			c.uses = []*report.Use{use.Use}
			candidates = append(candidates, c)
		}
	}
	return candidates // those that differ overlap, and are withdrawn for that
}
