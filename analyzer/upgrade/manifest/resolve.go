package manifest

import (
	"path"
	"slices"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// resolution is the outcome of step 2: the environments of one tree.
type resolution struct {
	files  fileSet
	layout *layout
	budget *budget

	// environments are by folder. They include those with no watched package.
	environments map[string]*Environment
	// declarations are by package. They include the weaker ones, which decide nothing.
	declarations  map[string]byFolder
	installations []*installation
	// projectsNamed holds the folders of the repository's own packages that are watched, by name.
	projectsNamed map[string][]string
	// installerSettings holds each uv.toml and pip.conf, by its home.
	installerSettings map[string][]*file
	// borrowers holds, by a folder, the Pulumi projects elsewhere that use its virtual environment.
	borrowers map[string][]string
}

// byFolder holds the declarations of one package, by their environment's folder.
type byFolder map[string][]*Declaration

// resolve works out the environments that a tree's files make.
func resolve(files fileSet, layout *layout, budget *budget) *resolution {
	r := &resolution{
		files: files, layout: layout, budget: budget,
		environments: map[string]*Environment{}, declarations: map[string]byFolder{},
		projectsNamed: map[string][]string{}, installerSettings: map[string][]*file{}, borrowers: map[string][]string{},
	}
	for _, name := range sortedKeys(files) {
		f := files[name]
		if f.ownName != "" {
			r.projectsNamed[f.ownName] = append(r.projectsNamed[f.ownName], f.folder())
		}
		if f.format == &uvSettings || f.format == &pipSettings {
			home := layout.home(name, f.format)
			r.installerSettings[home] = append(r.installerSettings[home], f)
		}
		if lender := f.lender(); lender != "" {
			r.borrowers[lender] = append(r.borrowers[lender], f.folder())
		}
	}
	r.installations = r.findInstallations()
	for _, installation := range r.installations {
		r.declare(installation)
	}
	for name, folders := range r.declarations {
		for folder, declarations := range folders {
			deciding := strongest(declarations)
			// A lock does not say which of its versions an override brought about.
			if slices.ContainsFunc(declarations, func(d *Declaration) bool { return d.Override }) {
				for _, d := range deciding {
					d.Override = true
				}
			}
			r.environments[folder].Packages[name] = deciding
		}
	}
	for _, environment := range r.environments {
		slices.Sort(environment.Files)
		environment.Files = slices.Compact(environment.Files)
		slices.Sort(environment.Installs)
		environment.Installs = slices.Compact(environment.Installs)
	}
	return r
}

// declare adds an installation's entries to the environment that it belongs to.
func (r *resolution) declare(installation *installation) {
	root, home := installation.root, installation.home
	folder := home
	// uv installs a workspace's members from the root's lock, and ignores their own.
	if top := r.files.workspaceRoot(home); top != nil && r.files[path.Join(top.folder(), "uv.lock")] != nil {
		if root.format == &uvLock {
			return
		}
		folder = top.folder()
	}
	environment := r.environmentAt(folder)
	isLock := root.format.lock && folder == home
	environment.Locked = environment.Locked || isLock || (root.compiled && folder == home)

	byName := map[string][]*Declaration{}
	for _, f := range installation.files {
		environment.Files = append(environment.Files, f.path)
		for _, installed := range f.installedFolders {
			if r.layout.code[installed] {
				environment.Installs = append(environment.Installs, installed)
			}
		}
		if f.python != "" && folder == home {
			environment.Python = string(specifier.Intersect(specifier.Set(environment.Python), f.python))
		}
		for _, e := range r.files.entriesOf(f) {
			d := &Declaration{
				Requirement: e.Requirement,
				DeclaredIn:  []report.Location{{Path: f.path, Line: e.line}},
				// A file named constraints.txt still installs its packages if "-r" includes it.
				Constraint: (e.constraint && f == root) || installation.onlyConstrains[f],
				Override:   e.override,
				name:       e.name, condition: e.condition, overwriting: e.overwriting, file: f, root: root, home: home, environment: environment,
			}
			if d.Source.isUnnamed() {
				if !r.budget.spend((costly+len(installation.indexes.first))*len(installation.indexes.extra) + len(installation.indexes.bindings)) {
					return
				}
				d.Source = installation.indexes.sourceOf(e.name)
			}
			if !r.budget.spend(len(installation.choices.formats)) {
				return
			}
			installation.choices.applyTo(e.name, &d.Requirement)
			d.folder = r.keptFolder(e.name, d.Source, folder)
			// A project of the repository's own that is merely named pulumi-infra is
			// code like any other. One that the settings add is there on purpose.
			isSDK := r.layout.generatedSDKs[d.folder] || !IsWatched(e.name)
			d.keptSDKChanged = isSDK && r.layout.changedFolders[d.folder]
			if isLock {
				d.strength = locked
			} else if !d.IsRange() {
				d.strength = pinned
			}
			d.governed = sync.OnceValue(func() governedCode { return r.governedBy(d, folder, r.declarations[d.name]) })
			byName[e.name] = append(byName[e.name], d)
		}
	}
	for name, declarations := range byName {
		if r.declarations[name] == nil {
			r.declarations[name] = byFolder{}
		}
		declarations = intersectRanges(declarations)
		for _, d := range declarations {
			d.sameInstall = declarations
		}
		r.declarations[name][folder] = append(r.declarations[name][folder], declarations...)
	}
}

// keptFolder returns the folder of a package that is kept in the repository, or "".
func (r *resolution) keptFolder(name string, source Source, environmentFolder string) string {
	if source.Kind != FromPath && source.Kind != FromWorkspace {
		return ""
	}
	if source.Location == "" {
		// "{ workspace = true }" leaves it to the members to say which has the name.
		for _, project := range r.projectsNamed[name] {
			if top := r.files.workspaceRoot(project); top != nil && tree.IsWithin(environmentFolder, top.folder()) {
				return project
			}
		}
	} else if r.layout.code[source.Location] && source.Location != "." {
		return source.Location
	}
	return ""
}

// isOwnProject reports whether a package is one that the repository's people write,
// and that nothing takes from an index or an address.
func (r *resolution) isOwnProject(name string) bool {
	if len(r.projectsNamed[name]) == 0 {
		return false
	}
	for _, declarations := range r.declarations[name] {
		if slices.ContainsFunc(declarations, func(d *Declaration) bool { return !r.isMetFromFolder(name, &d.Requirement, d.environment) }) {
			return false
		}
	}
	return !slices.ContainsFunc(r.projectsNamed[name], func(folder string) bool { return r.layout.generatedSDKs[folder] })
}

// isMetFromFolder reports whether a requirement gets its package from the repository.
// With "-e libs/net" and "-e libs/common" in one file, that is so of the
// "pulumi-common>=1" in libs/net, though it names no folder.
func (r *resolution) isMetFromFolder(name string, asked *Requirement, asker *Environment) bool {
	if asked.Source.Kind != FromIndex {
		return asked.Source.Kind == FromPath || asked.Source.Kind == FromWorkspace
	}
	if asker == nil || asker.Locked || len(r.projectsNamed[name]) == 0 {
		return false
	}
	for _, declarations := range r.declarations[name] {
		for _, d := range declarations {
			if _, installsAsker := slices.BinarySearch(d.environment.Installs, asker.Folder); installsAsker && d.folder != "" {
				return true
			}
		}
	}
	return false
}

func (r *resolution) environmentAt(folder string) *Environment {
	if r.environments[folder] == nil {
		r.environments[folder] = &Environment{Folder: folder, Packages: map[string][]*Declaration{}}
	}
	return r.environments[folder]
}

// inheritedBy returns the declarations from above that apply to a folder which
// has code but, in this tree, no dependency file.
func (r *resolution) inheritedBy(folder, name string) []*Declaration {
	hasCode := r.layout.unchangedFolders[folder] || r.files.workspaceRoot(folder) != nil
	if r.environments[folder] != nil || !hasCode {
		return nil
	}
	return r.installedAt(folder, name)
}
