package successor

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Definition is a module, class or function of the new release that replaces an old one.
type Definition struct {
	sdk.Symbol
	Doubt Doubt
}

// Exists is false for the zero Definition, which stands for no successor.
func (d Definition) Exists() bool { return d.Ref != sdk.Ref{} }

// Of returns the successor of a module, class or function, wherever it is used.
// For a nested type, [Finder.TypesIn] knows better.
func (f *Finder) Of(old sdk.Symbol) Definition {
	found, isKnown := f.definitions[old.Ref]
	if isKnown {
		return found
	}
	f.definitions[old.Ref] = Definition{} // for a search that comes back to it
	switch {
	case old.Module != nil:
		found = f.ofModule(old.Ref.Module)
	case old.IsResource():
		found = f.ofResource(old)
	case old.Function != nil && old.Function.Token != "":
		found = f.ofLookup(old)
	case old.Class != nil && old.Class.Kind != sdk.Plain:
		found = f.ofType(old.Class)
	case old.Class != nil || old.Function != nil:
		found = f.ofHandWritten(old)
	}
	if found.Exists() && f.new.ImportFailure(found.Ref.Module) != nil {
		found = Definition{}
	}
	f.definitions[old.Ref] = found
	if found.Exists() {
		f.predecessors[found.Ref] = old
	}
	return found
}

// guess returns what the comparison took for a definition's successor, if anything.
func (f *Finder) guess(definition sdk.Ref) (sdk.Symbol, report.Evidence) {
	if change := f.removal(definition, ""); change != nil && change.Successor != nil {
		symbol, _ := f.new.Resolve(change.Successor.Definition)
		return symbol, change.Successor.Evidence
	}
	return sdk.Symbol{}, 0
}

// noted returns what the notice of a resource or function says to use, if anything.
func (f *Finder) noted(old sdk.Symbol, subject report.Subject, notice string) sdk.Symbol {
	var name string
	if change := f.removal(old.Ref, ""); change != nil {
		name = change.Suggested
	} else {
		name = f.recommended(report.Change{Subject: subject, Symbol: f.old.namer.Spell(old.Ref), Deprecation: notice})
	}
	if name == "" {
		return sdk.Symbol{}
	}
	symbol, _ := f.new.Resolve(sdk.Ref{Module: bind.Root(old.Ref.Module), Name: name})
	return symbol
}

func (f *Finder) ofModule(name string) Definition {
	if guess, _ := f.guess(sdk.Ref{Module: name}); guess.Module != nil {
		return Definition{Symbol: guess}
	}
	return Definition{}
}

func (f *Finder) ofHandWritten(old sdk.Symbol) Definition {
	guess, evidence := f.guess(old.Ref)
	switch {
	case (guess.Class == nil) != (old.Class == nil), (guess.Function == nil) != (old.Function == nil):
		return Definition{}
	case evidence == report.Moved:
		return Definition{Symbol: guess}
	default:
		return Definition{guess, OnlyByName}
	}
}

func (f *Finder) ofResource(old sdk.Symbol) Definition {
	token := old.Class.Resource.Token
	isOther := func(candidate sdk.Symbol) bool { return candidate.IsResource() && candidate.Ref != old.Ref }
	keepsIdentity := func(candidate sdk.Symbol) bool {
		return isOther(candidate) && token != "" &&
			(candidate.Class.Resource.Token == token || slices.Contains(candidate.Class.Resource.Aliases, token))
	}
	noted := f.noted(old, report.Resource, old.Class.Deprecation)
	guess, _ := f.guess(old.Ref)
	moved := f.ofModule(f.old.packageOf(old.Ref))

	// The searches read more and more of the release, so the first that finds an heir ends them.
	for _, search := range []func() []sdk.Symbol{
		func() []sdk.Symbol { return []sdk.Symbol{noted} },
		func() []sdk.Symbol { return f.namesakes(old) },
		func() []sdk.Symbol { return []sdk.Symbol{guess} },
		func() []sdk.Symbol { return f.definedIn(moved.Ref.Module) },
	} {
		if heir := f.plainest(slices.DeleteFunc(search(), func(candidate sdk.Symbol) bool { return !keepsIdentity(candidate) })); heir.Class != nil {
			return Definition{heir, f.doubtAboutHeir(old, heir)}
		}
	}
	for _, candidate := range []sdk.Symbol{noted, guess} {
		if isOther(candidate) {
			return Definition{candidate, NoAlias}
		}
	}
	return Definition{}
}

// doubtAboutHeir judges a resource that answers to the old one's token. An alias
// keeps the state, and does not say that the inputs mean what they did:
// azure's mssql.Server has one for sql.SqlServer, which used another API.
func (f *Finder) doubtAboutHeir(old, heir sdk.Symbol) Doubt {
	switch {
	case old.Class.Resource.Token == heir.Class.Resource.Token:
		return 0
	case isAPIVersion(f.old.packageOf(old.Ref)) || isAPIVersion(f.new.packageOf(heir.Ref)):
		return OtherResource
	case codegen.Fold(old.Ref.Name) == codegen.Fold(heir.Ref.Name):
		return 0
	case withoutVersion(old.Ref.Name) == withoutVersion(heir.Ref.Name) && f.TakesAllInputs(old, heir):
		return 0
	default:
		return OtherResource
	}
}

var (
	apiVersion    = regexp.MustCompile(`\.v\d\w*$`)
	versionSuffix = regexp.MustCompile(`v\d+$`)
)

// isAPIVersion knows network.v20230201 and autoscaling.v2beta1.
func isAPIVersion(pkg string) bool { return apiVersion.MatchString(pkg) }

// withoutVersion gives one text for BucketAclV2 and BucketAcl.
func withoutVersion(name string) string {
	return versionSuffix.ReplaceAllString(codegen.Fold(name), "")
}

// TakesAllInputs reports whether a successor takes every input of the old class or function.
func (f *Finder) TakesAllInputs(old, successor sdk.Symbol) bool {
	newInputs := Fields(f.new.API, successor, report.Passed)
	return !slices.ContainsFunc(Fields(f.old.API, old, report.Passed), func(input sdk.Field) bool {
		kept := newInputs.Named(input.Name)
		return kept == nil || !f.types().TakesAsInput(input.Type, kept.Type)
	})
}

func (f *Finder) types() compat.Releases { return compat.Releases{Old: f.old.API, New: f.new.API} }

// ofLookup finds the successor of a function that invokes the provider.
func (f *Finder) ofLookup(old sdk.Symbol) Definition {
	if plainName := codegen.PlainForm(old.Ref.Name); plainName != old.Ref.Name {
		plain, _ := f.old.Lookup(old.Ref.Module, plainName)
		found := f.Of(plain)
		if found.Symbol, _ = f.new.Lookup(found.Ref.Module, codegen.OutputForm(found.Ref.Name)); found.Function == nil {
			return Definition{}
		}
		return found
	}
	isOther := func(candidate sdk.Symbol) bool { return candidate.Function != nil && candidate.Ref != old.Ref }
	guess, _ := f.guess(old.Ref)
	if isOther(guess) && guess.Function.Token == old.Function.Token {
		return Definition{Symbol: guess}
	}
	if moved := f.movedLookup(old); isOther(moved.Symbol) {
		return moved
	}
	for _, candidate := range []sdk.Symbol{f.noted(old, report.Function, old.Function.Deprecation), guess} {
		switch {
		case !isOther(candidate):
		case withoutVersion(candidate.Ref.Name) == withoutVersion(old.Ref.Name) && f.TakesAllInputs(old, candidate):
			return Definition{Symbol: candidate}
		default:
			return Definition{candidate, OtherFunction}
		}
	}
	return Definition{}
}

// movedLookup follows a function to the package where its resource went, as
// network.get_zone follows network.Zone to dns. A function has no aliases of its own.
func (f *Finder) movedLookup(old sdk.Symbol) Definition {
	pkg := f.old.packageOf(old.Ref)
	for _, resource := range f.old.definedInModule(bind.Join(pkg, strings.TrimPrefix(old.Ref.Name, "get_"))) {
		if _, isKept := f.new.Resolve(resource.Ref); isKept || !resource.IsResource() {
			continue
		}
		if heir := f.Of(resource); heir.Exists() {
			lookup, _ := f.new.Lookup(f.new.packageOf(heir.Ref), "get_"+bind.LastPart(heir.Ref.Module))
			if heir.Doubt != 0 {
				return Definition{lookup, OtherFunction}
			}
			return Definition{Symbol: lookup}
		}
	}
	namesakes := f.namedIn(f.destinationsOf(pkg), old.Ref.Name)
	if len(namesakes) != 1 {
		return Definition{}
	}
	if !f.TakesAllInputs(old, namesakes[0]) {
		return Definition{namesakes[0], OtherFunction}
	}
	return Definition{Symbol: namesakes[0]}
}

// namesakes lists the definitions of the same name, in files of the same name anywhere in the new release.
func (f *Finder) namesakes(old sdk.Symbol) []sdk.Symbol {
	if f.modulesByFile == nil {
		f.modulesByFile = map[string][]string{}
		for _, module := range f.new.Modules() {
			file := bind.LastPart(module)
			f.modulesByFile[file] = append(f.modulesByFile[file], module)
		}
	}
	return f.namedIn(f.modulesByFile[bind.LastPart(old.Ref.Module)], old.Ref.Name)
}

// namedIn looks one name up in several modules of the new release.
func (f *Finder) namedIn(modules []string, name string) (found []sdk.Symbol) {
	for _, module := range modules {
		symbol, _ := f.new.Lookup(module, name)
		isRepeat := slices.ContainsFunc(found, func(other sdk.Symbol) bool { return other.Ref == symbol.Ref })
		if (symbol.Class != nil || symbol.Function != nil) && !isRepeat {
			found = append(found, symbol)
		}
	}
	return found
}

// definedIn lists what the files of a new package define, but for its nested types.
func (f *Finder) definedIn(pkg string) (found []sdk.Symbol) {
	if module := f.new.Module(pkg); module != nil {
		for _, file := range module.Stars {
			if !codegen.IsTypesModule(bind.LastPart(file)) {
				found = append(found, f.new.definedInModule(file)...)
			}
		}
	}
	return found
}

func (r release) definedInModule(name string) []sdk.Symbol {
	if module := r.Module(name); module != nil {
		return slices.Collect(module.Defined())
	}
	return nil
}

// plainest picks, of several API versions of one resource, the default one. It
// returns the zero Symbol if the candidates are different resources.
func (f *Finder) plainest(candidates []sdk.Symbol) sdk.Symbol {
	depth := func(symbol sdk.Symbol) int { return strings.Count(symbol.Ref.Module, ".") }
	slices.SortStableFunc(candidates, func(a, b sdk.Symbol) int { return cmp.Compare(depth(a), depth(b)) })
	if len(candidates) == 0 || (len(candidates) > 1 && depth(candidates[0]) == depth(candidates[1])) {
		return sdk.Symbol{}
	}
	return candidates[0]
}

// destinationsOf lists the other packages to which an old package, or any of its resources, went.
func (f *Finder) destinationsOf(pkg string) []string {
	if f.destinations == nil {
		f.destinations = map[string][]string{}
		for _, change := range f.changes {
			if change.Kind != report.Gone || change.Successor == nil || change.Successor.Evidence != report.Alias {
				continue
			}
			root := bind.Root(change.Successor.Definition.Module)
			from, to := bind.Join(root, change.Symbol), bind.Join(root, change.Successor.Symbol)
			if change.Subject != report.Module {
				from, to = bind.Parent(from), bind.Parent(to)
			}
			if from != to && !slices.Contains(f.destinations[from], to) {
				f.destinations[from] = append(f.destinations[from], to)
			}
		}
	}
	return f.destinations[pkg]
}
