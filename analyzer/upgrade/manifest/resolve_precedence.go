package manifest

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// intersectRanges applies one installation's ranges of a package to one another.
// Those with no condition become one, which also narrows each that has one:
//
//	pulumi-aws>=6                      pulumi-aws>=6,<8
//	pulumi-aws<8                   →
//	pulumi-aws!=7.0; os_name=="nt"     pulumi-aws>=6,<8,!=7.0; os_name=="nt"
func intersectRanges(declarations []*Declaration) []*Declaration {
	var unconditional *Declaration
	var sets []specifier.Set
	var kept []*Declaration
	for _, d := range declarations {
		if d.strength == ranged && d.condition == "" && !d.overwrites {
			sets = append(sets, specifier.Set(d.Range))
			if unconditional != nil {
				unconditional.DeclaredIn = append(unconditional.DeclaredIn, d.DeclaredIn...)
				unconditional.Constraint = unconditional.Constraint && d.Constraint
				continue
			}
			unconditional = d
		}
		kept = append(kept, d)
	}
	if unconditional == nil {
		return kept
	}
	shared := specifier.Intersect(sets...)
	for _, d := range kept {
		if d == unconditional {
			d.Range = string(shared)
		} else if d.strength == ranged && !d.overwrites {
			d.Range = string(specifier.Intersect(shared, specifier.Set(d.Range)))
		}
	}
	// A constraint installs nothing, so once it is part of the ranges that do, it can go.
	if unconditional.Constraint && slices.ContainsFunc(kept, func(d *Declaration) bool { return d.strength == ranged && !d.Constraint }) {
		kept = slices.DeleteFunc(kept, func(d *Declaration) bool { return d == unconditional })
	}
	return kept
}

// strongest returns the declarations that decide what is installed.
func strongest(declarations []*Declaration) []*Declaration {
	top := ranged
	for _, d := range declarations {
		top = max(top, d.strength)
	}
	return slices.DeleteFunc(slices.Clone(declarations), func(d *Declaration) bool { return d.strength < top })
}

// satisfiedBy returns the strongest of the declarations that is stronger than d
// and gives what d asks for, as a lock at 6.5 does for ">=6". It is nil if there is none.
func (d *Declaration) satisfiedBy(declarations []*Declaration) *Declaration {
	var best *Declaration
	for _, other := range declarations {
		if other.strength > d.strength && (best == nil || other.strength > best.strength) && other.satisfies(d) {
			best = other
		}
	}
	return best
}

// costOfSatisfiedBy is how many steps of the budget d.satisfiedBy takes. d may be nil.
func costOfSatisfiedBy(d *Declaration, declarations []*Declaration) int {
	steps := len(declarations)
	for _, other := range declarations {
		if d != nil && other.strength > d.strength {
			steps += costly
		}
	}
	return steps
}

// satisfies reports whether d's version and kind of source are what a weaker declaration asks for.
func (d *Declaration) satisfies(weaker *Declaration) bool {
	switch {
	case d.file == weaker.file && d.condition != "" && d.condition != weaker.condition:
		// A pin for Windows says nothing of the range for other systems on the next line.
		return false
	case weaker.overwrites && weaker.IsRange() && (d.file != weaker.file || d.DeclaredIn[0].Line < weaker.DeclaredIn[0].Line):
		return false // "pip install --upgrade pulumi-aws" does not stop at a version that it allows
	case d.root.format.role == supplements && d.root != weaker.root:
		return false // not every install goes through the Dockerfile
	case d.Source.Kind != FromIndex && (weaker.Version == "" || weaker.Source.Kind != FromIndex):
		// A lock spells a path or a commit in its own way, so the two cannot be
		// compared. But "-e ../pulumi-aws" in another file settles nothing.
		return d.strength == locked || d.root == weaker.root
	case weaker.Source.Kind != FromIndex || d.Version == "":
		return false
	case weaker.Version != "":
		return d.versionKey() == weaker.versionKey()
	}
	return weaker.allows(d.Version)
}

// allows reports whether a version is in a requirement's range.
func (r *Requirement) allows(version string) bool {
	return len(specifier.Set(r.Range).AllowedWithPreReleases([]string{version})) > 0
}
