package successor

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/docstring"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Owners are a class, a function or a config module of the old release, and what stands for it in the new.
type Owners struct{ Old, New sdk.Symbol }

// Member is the input or output that replaces an old one. Its Field is nil if there is none.
type Member struct {
	*sdk.Field
	// Flip says whether the value must be put in a list, or taken out of one.
	Flip report.Flip
	// ForTrue is set where a flag became a choice: the value that stands for True.
	ForTrue  string
	Evidence report.Evidence
	Doubt    Doubt
}

// removedMember is the search for one member's successor.
type removedMember struct {
	*Finder
	owners Owners
	access report.Access
	field  *sdk.Field
	// candidates are the other members in the same role, and added those of them that the old owner lacks.
	candidates, added []*sdk.Field
}

// Member finds the successor of an owner's input or output. It can be used in the
// same way, and takes or gives the same value, but for its Flip, its ForTrue and an Opposite.
func (f *Finder) Member(owners Owners, name string, access report.Access) Member {
	oldFields, newFields := Fields(f.old.API, owners.Old, access), Fields(f.new.API, owners.New, access)
	m := removedMember{Finder: f, owners: owners, access: access, field: oldFields.Named(name)}
	if m.field == nil {
		return Member{}
	}
	known := sdk.Finder{Fields: oldFields}
	for i := range newFields {
		candidate := &newFields[i]
		if candidate.Name == name || candidate.Passing == sdk.ByPosition || candidate.Name == codegen.OptionsParam {
			continue
		}
		m.candidates = append(m.candidates, candidate)
		if known.Named(candidate.Name) == nil {
			m.added = append(m.added, candidate)
		}
	}

	if same := only(m.added, func(c *sdk.Field) bool { return c.Wire != "" && c.Wire == m.field.Wire }); same != nil {
		return m.check(same, report.SameIdentity, 0)
	}
	// What a notice recommends stands, even if the value does not fit it: a name that looks better is then a coincidence.
	if noted, isNamed := m.noted(); isNamed {
		return noted
	}
	if similar := only(m.added, func(c *sdk.Field) bool { return codegen.LooseName(c.Name) == codegen.LooseName(name) }); similar != nil {
		return m.check(similar, report.SimilarName, 0)
	}
	if same := only(m.added, func(c *sdk.Field) bool { return meaningOf(c.Name).hasSameWords(meaningOf(name)) }); same != nil {
		return m.check(same, report.SameWords, OnlyByName)
	}
	if related := m.check(m.related(), report.RelatedName, OnlyByName); related.Field != nil {
		return related
	}
	if alike := m.check(only(m.added, m.hasLikeFields), report.SameFields, OnlyByName); alike.Field != nil {
		return alike
	}
	return m.check(m.onlyRequired(oldFields, newFields), report.OnlyRequired, OnlyByName)
}

// onlyRequired pairs the one required input of a type that went with the one that
// came, as PagesDomain's domain with its name.
func (m removedMember) onlyRequired(oldFields, newFields sdk.Fields) *sdk.Field {
	isLike := func(field *sdk.Field) bool { return field.Required && compat.ReadAlike(field.Type, m.field.Type) }
	for i := range oldFields {
		if other := &oldFields[i]; other.Name != m.field.Name && isLike(other) && newFields.Named(other.Name) == nil {
			return nil
		}
	}
	if !m.field.Required {
		return nil
	}
	return only(m.added, isLike)
}

// hasLikeFields reports whether a candidate's class has at least half the fields of
// the old member's, as ingresses has of ingress_rules.
func (m removedMember) hasLikeFields(candidate *sdk.Field) bool {
	oldClasses, newClasses := classesIn(m.old.API, m.field.Type), classesIn(m.new.API, candidate.Type)
	if len(oldClasses) != 1 || len(newClasses) != 1 || oldClasses[0].Kind == sdk.Enum {
		return false
	}
	oldFields, newFields := oldClasses[0].Attributes, sdk.Finder{Fields: newClasses[0].Attributes}
	shared := 0
	for _, field := range oldFields {
		if newFields.Named(field.Name) != nil {
			shared++
		}
	}
	return shared >= 2 && 2*shared >= len(oldFields)
}

// only returns the one field that passes a test, or nil if none or several do.
func only(fields []*sdk.Field, passes func(*sdk.Field) bool) (found *sdk.Field) {
	for _, field := range fields {
		if passes(field) {
			if found != nil {
				return nil
			}
			found = field
		}
	}
	return found
}

// check returns a candidate as the successor, if it takes the old member's value.
func (m removedMember) check(candidate *sdk.Field, evidence report.Evidence, doubt Doubt) Member {
	if candidate == nil {
		return Member{}
	}
	flip, fits := m.Fits(m.field.Type, candidate.Type, m.access)
	oldMeaning, newMeaning := meaningOf(m.field.Name), meaningOf(candidate.Name)
	oldKinds, newKinds := oldMeaning.kindsBeyond(newMeaning), newMeaning.kindsBeyond(oldMeaning)
	switch isReversed := oldMeaning.isNegative != newMeaning.isNegative; {
	case !fits:
		return Member{}
	case evidence == report.SameIdentity || evidence == report.SimilarName:
	case len(oldKinds) > 0 && len(newKinds) > 0: // from a name to an ID, or from days to hours
		return Member{}
	case isReversed && candidate.Type.Kind == sdk.Bool && oldMeaning.hasSameWords(newMeaning):
		doubt = Opposite
	case isReversed:
		return Member{}
	case len(oldKinds)+len(newKinds) > 0 && evidence != report.Noted && evidence != report.OnlyRequired:
		return Member{}
	case len(oldKinds)+len(newKinds) > 0 && evidence == report.Noted:
		doubt = OtherMeaning
	}
	return Member{Field: candidate, Flip: flip, Evidence: evidence, Doubt: doubt}
}

// Fits reports whether a new type takes, or gives, the values of an old one, as
// they are or with brackets added or dropped.
func (f *Finder) Fits(oldType, newType *sdk.Type, access report.Access) (report.Flip, bool) {
	flip := compat.FlipOf(oldType, newType)
	switch {
	case flip.NowList:
		newType = newType.Elem
	case flip.NowSingle:
		oldType = oldType.Elem
	}
	if compat.ShapeOf(f.old.API, oldType) != compat.ShapeOf(f.new.API, newType) {
		return flip, false
	}
	if access != report.Read {
		return flip, f.types().TakesAsInput(oldType, newType)
	}
	plainOld, plainNew := *oldType, *newType
	plainOld.Output, plainNew.Output = false, false
	return flip, f.types().GivesAsOutput(&plainOld, &plainNew)
}

// noted returns the member that the old one's notice recommends. isNamed is true even if that cannot be used.
func (m removedMember) noted() (found Member, isNamed bool) {
	notice := m.Notice(m.owners.Old, m.field.Name)
	var name string
	if change := m.removal(m.owners.Old.Ref, m.field.Name); change != nil && m.owners.Old.Ref == m.owners.New.Ref {
		name = change.Suggested
	} else {
		name = m.recommended(report.Change{Member: m.field.Name, Deprecation: notice, Places: []report.Place{{Owner: m.owners.New.Ref}}})
	}
	if name == "" {
		return Member{}, false
	}
	// "Use `min_size` and `max_size`" splits the value, and no rename does that.
	candidate := only(m.candidates, func(c *sdk.Field) bool { return c.Name == name || mentions(notice, c) })
	if candidate == nil || candidate.Name != name {
		return Member{}, true
	}
	// vpc=True is now domain="vpc", by the docs of domain.
	isChoice := m.access != report.Read && m.field.Type.Kind == sdk.Bool && candidate.Type.Kind == sdk.Str
	if isChoice && strings.Contains(string(m.describe(m.new, m.owners.New, name)), "`"+m.field.Name+"`") {
		return Member{Field: candidate, ForTrue: m.field.Name, Evidence: report.Noted, Doubt: OtherMeaning}, true
	}
	isRename := meaningOf(name).hasSameWords(meaningOf(m.field.Name)) || codegen.LooseName(name) == codegen.LooseName(m.field.Name) ||
		strings.Contains(notice, "renamed") || m.isDescribedAlike(candidate)
	// A flag under other words may well be the reverse, as private is of public.
	if !isRename {
		return m.check(candidate, report.Noted, OtherMeaning), true
	}
	return m.check(candidate, report.Noted, 0), true
}

var wordPattern = regexp.MustCompile("`?\\w+")

// mentions reports whether a notice names a field, in a way that is not plain English.
func mentions(notice string, field *sdk.Field) bool {
	return slices.ContainsFunc(wordPattern.FindAllString(notice, -1), func(word string) bool {
		name, isQuoted := strings.CutPrefix(word, "`")
		return codegen.Fold(name) == codegen.Fold(field.Name) && (isQuoted || strings.Contains(field.Name, "_"))
	})
}

// isDescribedAlike compares the old member's description with a candidate's, in either release.
func (m removedMember) isDescribedAlike(candidate *sdk.Field) bool {
	const alike = 0.8
	described := m.describe(m.old, m.owners.Old, m.field.Name)
	text := strings.Replace(string(described), described.Notice(), "", 1)
	if strings.TrimSpace(text) == "" {
		// Docs often drop a deprecated input. It is then enough that name became db_name.
		oldMeaning, newMeaning := meaningOf(m.field.Name), meaningOf(candidate.Name)
		return newMeaning.includes(oldMeaning) && candidate.Type.Kind != sdk.Bool
	}
	return likeness(text, string(m.describe(m.old, m.owners.Old, candidate.Name))) >= alike ||
		likeness(text, string(m.describe(m.new, m.owners.New, candidate.Name))) >= alike
}

// related returns the one new member that has the old one's description, or else the comparison's guess.
func (m removedMember) related() *sdk.Field {
	// "The ID." is said of many things.
	const shortestTelling = 30
	if text := m.describe(m.old, m.owners.Old, m.field.Name); len(text) >= shortestTelling {
		if same := only(m.added, func(c *sdk.Field) bool { return m.describe(m.new, m.owners.New, c.Name) == text }); same != nil {
			return same
		}
	}
	change := m.removal(m.owners.Old.Ref, m.field.Name)
	return only(m.added, func(c *sdk.Field) bool {
		return change != nil && change.Successor != nil && change.Successor.Symbol == c.Name
	})
}

// Notice returns the old release's deprecation of a member, from whichever of its twins has one.
func (f *Finder) Notice(owner sdk.Symbol, name string) string {
	if change := f.removal(owner.Ref, name); change != nil {
		return change.Deprecation
	}
	for _, access := range []report.Access{report.Passed, report.Read} {
		if field := Fields(f.old.API, owner, access).Named(name); field != nil && field.Deprecation != "" {
			return field.Deprecation
		}
	}
	return f.describe(f.old, owner, name).Notice()
}

// ignoredPattern wants the present tense: what "will be ignored" still had an effect.
var ignoredPattern = regexp.MustCompile(`(?i)\b(?:is|are) (?:now |currently |always )?(?:ignored|unused|non-functional|a no-op|not used|no longer (?:used|functional|in use))\b` +
	`|\b(?:has|have) no (?:effect|impact)\b|\bno longer has any effect|\bdoes nothing\b`)

var conditionPattern = regexp.MustCompile(`(?i)^[^.]*\b(?:if|when|unless)\b`)

// WasIgnored reports whether the old release says that an input already had no effect.
func (f *Finder) WasIgnored(owner sdk.Symbol, name string) bool {
	notice := f.Notice(owner, name)
	at := ignoredPattern.FindStringIndex(notice)
	return at != nil && !conditionPattern.MatchString(notice[at[1]:])
}

// OldDefault returns the value that the old docs give as an input's default, without
// quotes. It is empty if they give none, or if the new docs rule it out.
func (f *Finder) OldDefault(owners Owners, name string) string {
	value := f.describe(f.old, owners.Old, name).Default()
	if f.describe(f.new, owners.New, name).RulesOut(value) {
		return ""
	}
	return value
}

// describe returns what the docs say of a member, for whichever twin of its owner has them.
func (f *Finder) describe(r release, owner sdk.Symbol, name string) docstring.Description {
	if f.skipsDocs {
		return ""
	}
	docs, isRead := r.docs[owner.Ref.Module]
	if !isRead {
		docs = docstring.Read(r.API, owner.Ref.Module)
		r.docs[owner.Ref.Module] = docs
	}
	twin := codegen.PlainForm(codegen.InputTypeOfDict(owner.Ref.Name))
	return cmp.Or(docs.Describe(twin, name), docs.Describe(codegen.ArgsStem(twin), name))
}
