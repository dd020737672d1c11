package manifest

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Environment is what the dependency files of one folder install.
type Environment struct {
	// Folder is a path from the repository's root, which is ".".
	Folder string
	// Files are its dependency files, with those that they include, sorted.
	Files []string
	// Python is the range of Python versions that the files ask for, spelled
	// like a Requirement's. It is empty if they ask for none.
	Python string
	// Locked says that a resolver wrote one of the files, so that every package
	// is listed, including those that others pull in.
	Locked bool
	// Installs are the folders of the repository that it installs as packages, sorted.
	Installs []string
	// Packages holds the declarations that decide what is installed, by the
	// normalised name of each watched package. A package has several if, say,
	// requirements-prod.txt and requirements-dev.txt both pin it.
	Packages map[string][]*Declaration
}

// Requirement returns what the environment asks of a package. It is nil if the
// environment is nil or lacks the package, or if its files disagree.
func (e *Environment) Requirement(name string) *Requirement {
	if e == nil || len(e.Packages[name]) == 0 {
		return nil
	}
	first := e.Packages[name][0]
	if slices.ContainsFunc(e.Packages[name], func(other *Declaration) bool { return other.key() != first.key() }) {
		return nil
	}
	return &first.Requirement
}

// Governs reports whether the code at a path runs with this environment's
// version of a package.
func (e *Environment) Governs(name, path string) bool {
	return slices.ContainsFunc(e.Packages[name], func(d *Declaration) bool { return d.governed().contains(path) })
}

// Declaration is a mention of a package as an installer would see it: with the
// indexes and the constraints of the files that are read along with it.
type Declaration struct {
	Requirement
	// DeclaredIn starts with the declaration's own line. Any others narrow its range.
	DeclaredIn []report.Location
	// Constraint says that it limits the package's version but does not install it.
	Constraint bool
	// Override says that the installer takes it in place of what other packages
	// require, so that it may contradict them on purpose.
	Override bool

	name string
	// condition is the marker or group that limits the declaration, if any.
	condition string
	strength  strength
	overwriting
	// file holds the declaration, and root is the file that included that one, or itself.
	file, root *file
	// home is the root's home. It differs from the environment's folder only
	// for a member of a workspace.
	home        string
	environment *Environment
	// keptSDKChanged says that the package is an SDK in the repository, and that
	// the proposal changes a file of it.
	keptSDKChanged bool
	// sameInstall are the package's declarations in the same root and its includes, with this one.
	sameInstall []*Declaration
	// governed is worked out when it is first needed.
	governed func() governedCode
}

// InstalledWith reports whether some install certainly takes both declarations.
// That is not so for two files that stand side by side, or
// for different markers or extras.
func (d *Declaration) InstalledWith(other *Declaration) bool {
	conditionsOverlap := d.condition == other.condition || d.condition == "" || other.condition == ""
	return d.root == other.root && conditionsOverlap
}

// ContradictedBy returns a declaration that rules out this pin in the same pip install, as a
// constraints file does when only requirements.txt is upgraded. It is nil if there is none.
func (d *Declaration) ContradictedBy() *Declaration {
	if d.root.format != &requirements || d.Version == "" || d.Source.Kind != FromIndex {
		return nil
	}
	for _, other := range d.sameInstall {
		isComparable := other.condition == d.condition && other.Source.Kind == FromIndex
		installs := !d.Constraint || !other.Constraint
		// "==5.0.0" allows 5.0.0+internal.
		isLocalBuild := strings.Contains(d.Version+other.Version, "+")
		if isComparable && installs && !isLocalBuild && !d.satisfies(other) {
			return other
		}
	}
	return nil
}

// strength ranks the declarations of one package in one environment.
type strength int

const (
	ranged strength = iota
	pinned
	locked
)
