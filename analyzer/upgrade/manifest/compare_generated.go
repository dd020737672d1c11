package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/coverage"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// compareGeneratedPackages accounts for each package that moves under "packages"
// in a Python project's Pulumi.yaml. If its SDK is committed and was generated
// again, one of the moves has that already. If it is a published provider, its
// releases stand for the SDK. Otherwise neither version can be read.
func compareGeneratedPackages(base, head *resolution, moves []Move, watched func(string) bool) (more []Move, gaps []coverage.Gap) {
	for _, name := range sortedKeys(head.files) {
		project := head.files[name]
		if project.pulumi.isOtherLanguage {
			continue
		}
		for _, moved := range movedPackages(base.files[name], project) {
			sdkName := moved.new.sdkName()
			if !watched(sdkName) || slices.ContainsFunc(moves, func(m Move) bool { return head.regenerates(m, moved.new, project) }) {
				continue
			}
			oldRelease, newRelease := moved.old.publishedRelease(), moved.new.publishedRelease()
			if oldRelease == nil || newRelease == nil {
				gaps = append(gaps, coverage.Gap{
					Path: name, Line: moved.new.line, InUse: true, Edited: true,
					Cause:  "moves the package " + moved.new.name + ", whose new SDK is not in the repository",
					WayOut: "run `pulumi install` and commit the SDK, or list " + sdkName + " under packages.ignore",
				})
				continue
			}
			folder, declaredIn := project.folder(), []report.Location{{Path: name, Line: moved.new.line}}
			more = append(more, Move{
				Package: sdkName, Old: oldRelease, New: newRelease, DeclaredIn: declaredIn,
				Environments: []EnvironmentPair{{
					Base: base.environments[folder], Head: head.environments[folder], declaredIn: declaredIn,
					governed: governedCode{folders: map[string]bool{folder: true}, declaring: head.declarations[sdkName]},
				}},
			})
		}
	}
	return more, gaps
}

type generatedPair struct{ old, new generatedPackage }

// movedPackages pairs the packages that two sides of a Pulumi.yaml both have, and
// define differently. Either file may be nil.
func movedPackages(base, head *file) []generatedPair {
	if base == nil || head == nil {
		return nil
	}
	olds := map[string]generatedPackage{}
	for _, p := range base.pulumi.packages {
		olds[p.name] = p
	}
	var moved []generatedPair
	for _, p := range head.pulumi.packages {
		old, existed := olds[p.name]
		if existed && (old.source != p.source || old.version != p.version || !slices.Equal(old.parameters, p.parameters)) {
			moved = append(moved, generatedPair{old, p})
		}
	}
	return moved
}

func (p generatedPackage) sdkName() string { return Normalize("pulumi-" + p.name) }

// publishedRelease returns the release that has the same SDK, as pulumi-random
// 4.18.0 does for "random@4.18.0". A parameter, a path or an address gives nil.
func (p generatedPackage) publishedRelease() *Requirement {
	version, err := specifier.Version(p.version)
	if err != nil || len(p.parameters) > 0 || p.source != p.name {
		return nil
	}
	return &Requirement{Version: version, Source: Source{Kind: FromIndex}}
}

// regenerates reports whether a move is that of the SDK which a project's package generates.
func (r *resolution) regenerates(m Move, p generatedPackage, project *file) bool {
	// A package of another publisher's has an SDK such as acme-network.
	isSamePackage := strings.HasSuffix(m.Package, "-"+Normalize(p.name))
	return isSamePackage && r.layout.changedFolders[m.New.Folder()] && m.Governs(path.Join(project.folder(), "__main__.py"))
}
