package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

var pyproject = format{names: []string{"pyproject.toml"}, read: readPyproject, anchored: true}

func readPyproject(f *file, text []byte) {
	root := f.parse(document.TOML, text)
	project, tool := root.Get("project"), root.Get("tool")
	f.addRequirements(entry{}, project.Get("dependencies"))
	for _, groups := range []*document.Value{
		project.Get("optional-dependencies"), root.Get("dependency-groups"), tool.Get("pdm", "dev-dependencies"),
	} {
		for _, group := range f.members(groups) {
			f.addRequirements(entry{condition: group.Key}, group)
		}
	}
	f.addRequirements(entry{condition: "dev"}, tool.Get("rye", "dev-dependencies"))
	f.requirePython(project.Get("requires-python").Text())
	f.requirePython(tool.Get("poetry", "dependencies", "python").Text())
	f.readHatch(tool.Get("hatch"))
	f.readSetuptools(tool.Get("setuptools", "dynamic"))
	f.readUV(tool.Get("uv"))
	f.readPDM(tool.Get("pdm"))
	f.readPoetry(tool.Get("poetry"))
	f.readPixi(tool.Get("pixi"))
	f.setOwnName(cmp.Or(project.Get("name").Text(), tool.Get("poetry", "name").Text()))
}

func (f *file) readHatch(hatch *document.Value) {
	for _, environment := range hatch.Get("envs").Members() {
		for _, item := range slices.Concat(environment.Get("dependencies").Items(), environment.Get("extra-dependencies").Items()) {
			if !strings.Contains(item.Text(), "{") { // Hatch fills in such fields as it runs
				f.addRequirements(entry{condition: environment.Key}, item)
			}
		}
	}
}

func (f *file) readSetuptools(dynamic *document.Value) {
	for _, table := range slices.Concat(dynamic.Get("dependencies").Items(), dynamic.Get("optional-dependencies").Members()) {
		for _, name := range table.Get("file").Items() {
			f.includes = append(f.includes, include{path: f.pathTo(name.Text()), line: name.Line})
		}
	}
}

// overrideEntry is the start of an entry that replaces what other packages require.
var overrideEntry = entry{constraint: true, override: true, condition: "override"}

func (f *file) readUV(uv *document.Value) {
	f.addRequirements(entry{condition: "dev"}, uv.Get("dev-dependencies"))
	f.addRequirements(entry{constraint: true}, uv.Get("constraint-dependencies"))
	for _, override := range uv.Get("override-dependencies").Items() {
		// An override may be scoped: { package = { name = "bar" }, dependencies = ["foo>2"] }.
		if scope := override.Get("package"); scope != nil {
			scoped := overrideEntry
			scoped.condition += scope.Text() + scope.Get("name").Text()
			f.addRequirements(scoped, override.Get("dependencies"))
		} else {
			f.addRequirements(overrideEntry, override)
		}
	}
	for _, member := range uv.Get("workspace", "members").Items() {
		f.workspace.members = append(f.workspace.members, f.pathTo(member.Text()))
	}
	for _, member := range uv.Get("workspace", "exclude").Items() {
		f.workspace.excluded = append(f.workspace.excluded, f.pathTo(member.Text()))
	}
	f.readUVOptions(uv)
	for _, sources := range uv.Get("sources").Members() {
		for _, table := range sources.Items() {
			source, direct := f.tableSource(table)
			if table.Get("workspace").IsTrue() {
				source = Source{Kind: FromWorkspace}
			} else if !direct {
				source = namedIndex(uv.Get("index"), table.Get("index").Text())
			}
			f.noteInstalledFolder(source)
			if name, wanted := f.watchedName(sources.Key); wanted {
				f.indexes.bindings = append(f.indexes.bindings, binding{name, source})
			}
		}
	}
}

// readUVOptions reads what uv.toml and [tool.uv] have in common.
func (f *file) readUVOptions(uv *document.Value) {
	for _, index := range uv.Get("index").Items() {
		switch address := indexAddress(firstText(index, "url")); {
		case index.Get("explicit").IsTrue():
		case index.Get("default").IsTrue():
			f.indexes.main = address
		case !isAddress(address) && index.Get("format").Text() == "flat":
			f.applyOption(index.Line, "--find-links", address)
		default:
			f.indexes.addUVIndex(address, uv)
		}
	}
	for _, options := range []*document.Value{uv, uv.Get("pip")} {
		f.indexes.main = cmp.Or(f.indexes.main, indexAddress(firstText(options, "index-url")))
		for _, extra := range options.Get("extra-index-url").Items() {
			f.indexes.addUVIndex(indexAddress(extra.Text()), options)
		}
		for _, links := range options.Get("find-links").Items() {
			f.applyOption(links.Line, "--find-links", links.Text())
		}
		f.choices.preReleases = f.choices.preReleases || options.Get("prerelease").Text() == "allow"
		for _, name := range slices.Concat(options.Get("no-binary").Items(), options.Get("no-binary-package").Items()) {
			if name.IsTrue() {
				f.choices.addFormats(":all:", true)
			} else if name.Is(document.String) {
				f.choices.addFormats(name.Text(), true)
			}
		}
	}
}

func (f *file) readPDM(pdm *document.Value) {
	for _, override := range pdm.Get("resolution", "overrides").Members() {
		if name, isWatched := f.watchedName(override.Key); isWatched {
			e := overrideEntry
			if e.name, e.line = name, override.Line; isAddress(override.Text()) {
				f.addDirect(e, name, override.Text())
			} else {
				f.addRange(e, parseLooseVersion, override.Text())
			}
		}
	}
	for _, table := range pdm.Get("source").Items() {
		address := indexAddress(firstText(table, "url", "name"))
		if table.Get("name").Text() == "pypi" {
			f.indexes.main = indexAddress(firstText(table, "url"))
		} else if excluded := table.Get("exclude_packages").Items(); !slices.ContainsFunc(excluded, isStar) {
			f.indexes.extra = append(f.indexes.extra, address)
		}
		for _, pattern := range table.Get("include_packages").Items() {
			normal := strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(pattern.Text()))
			f.indexes.bindings = append(f.indexes.bindings, binding{normal, indexSource(address)})
		}
	}
}

func isStar(pattern *document.Value) bool { return pattern.Text() == "*" }

func (f *file) readPoetry(poetry *document.Value) {
	sources := poetry.Get("source")
	hasPrimary := false
	for _, source := range sources.Items() {
		address, priority := indexAddress(firstText(source, "url")), source.Get("priority").Text()
		isPrimary := priority != "supplemental" && priority != "secondary" && !source.Get("secondary").IsTrue()
		switch {
		case priority == "explicit":
		case isPrimary && address == "" && hasPrimary:
			// The public index, which has no address here, is searched along with the other primary ones.
			f.indexes.main, f.indexes.extra = "", append(f.indexes.extra, f.indexes.main)
		case isPrimary && !hasPrimary:
			f.indexes.main, hasPrimary = address, true
		case address != "":
			f.indexes.extra = append(f.indexes.extra, address)
		}
	}
	f.addPoetryGroup("", poetry.Get("dependencies"), sources)
	f.addPoetryGroup("dev", poetry.Get("dev-dependencies"), sources)
	for _, group := range f.members(poetry.Get("group")) {
		f.addPoetryGroup(group.Key, group.Get("dependencies"), sources)
	}
}

func (f *file) addPoetryGroup(group string, dependencies, sources *document.Value) {
	for _, dependency := range f.members(dependencies) {
		for _, value := range dependency.Items() {
			source, direct := f.tableSource(value)
			f.noteInstalledFolder(source)
			name, wanted := f.watchedName(dependency.Key)
			if !wanted {
				continue
			}
			if index := value.Get("source"); index != nil && !direct {
				source = namedIndex(sources, index.Text())
			}
			// The table may only add a source to a requirement in [project].
			if source.Kind != "" && !dependency.Is(document.List) {
				f.indexes.bindings = append(f.indexes.bindings, binding{name, source})
			}
			limit := group + condition(value.Get("markers").Text()+value.Get("python").Text()+value.Get("platform").Text())
			e := entry{name: name, line: value.Line, condition: limit, Requirement: Requirement{Source: source}}
			e.PreReleases = value.Get("allow-prereleases").IsTrue()
			f.addRange(e, specifier.ParsePoetry, value.Text()+value.Get("version").Text())
		}
	}
}
