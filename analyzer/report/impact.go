package report

import "slices"

// Impact says what an upgrade does to the repository. A Verdict also judges the
// release: one with a thousand breaking changes is potentially problematic, and
// may still leave a repository untouched.
type Impact string

// The impacts.
const (
	// Breaks means a hit.
	Breaks Impact = "breaks"
	// Unknown means that the code was not searched, or not all of it.
	Unknown Impact = "unknown"
	// MayAffect means a possible use, or a finding that concerns every user.
	MayAffect Impact = "may-affect"
	// Untouched means that all governed code was read, and that there is neither.
	// Deprecated and already broken lines do not count.
	Untouched Impact = "untouched"
)

// Impacts lists every impact. Where several apply, the earliest is given.
var Impacts = []Impact{Breaks, Unknown, MayAffect, Untouched}

func (u *Upgrade) impact() Impact {
	impact := u.ImpactDespiteNotices()
	if impact != Breaks && len(u.Notices) > 0 {
		return Unknown
	}
	return impact
}

// ImpactDespiteNotices is the impact on the code that was read.
func (u *Upgrade) ImpactDespiteNotices() Impact {
	switch {
	case u.hasUse(Use.IsHit):
		return Breaks
	case !u.CodeSearched || len(u.Problems) > 0:
		return Unknown
	case u.mayAffect():
		return MayAffect
	default:
		return Untouched
	}
}

func (u *Upgrade) mayAffect() bool {
	return u.hasUse(isOpenDoubt) || u.hasUse(isNewlySilencedHit) ||
		slices.ContainsFunc(u.Findings, Finding.ConcernsEveryUser)
}

func (r *Report) impact() Impact {
	found := map[Impact]bool{Untouched: true, Unknown: len(r.Problems) > 0}
	for i := range r.Upgrades {
		found[r.Upgrades[i].Impact] = true
	}
	return Impacts[slices.IndexFunc(Impacts, func(impact Impact) bool { return found[impact] })]
}

// ConcernsEveryUser reports whether a finding matters to whoever installs the
// release, whatever their code uses: a yank, a downgrade, a start-up hook.
func (f Finding) ConcernsEveryUser() bool {
	return f.Level == Critical || (f.Level != Note && f.Change == nil)
}

// Uses reports whether the code calls a resource or function, spelled as in Finding.Group.
func (u *Upgrade) Uses(group string) bool {
	_, found := slices.BinarySearch(u.Used, group)
	return found
}

// IsAllClear reports whether the report gives a reviewer nothing to weigh, so
// that a check which does not fail may conclude with success.
func (r *Report) IsAllClear() bool {
	for i := range r.Upgrades {
		if u := &r.Upgrades[i]; u.Impact != Untouched && u.Verdict != NoProblemsFound {
			return false
		}
	}
	return len(r.Problems)+len(r.NotExamined) == 0
}

// NeedsComment reports whether the report is worth starting a comment for. The
// core has a release every week, so a library that touches nothing is not.
func (r *Report) NeedsComment() bool {
	for i := range r.Upgrades {
		u := &r.Upgrades[i]
		nothingFound := u.Verdict == NoProblemsFound && !u.mayAffect()
		if !u.Library || !nothingFound {
			return true
		}
	}
	return len(r.Problems) > 0
}
