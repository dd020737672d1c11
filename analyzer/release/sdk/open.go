package sdk

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// Open returns a release's API without reading any file. The release must stay
// open for as long as the API is used.
func Open(release *wheel.Release) *API {
	api := &API{release: release, slots: map[string]*slot{}, failures: map[string]*ImportFailure{}}
	for _, file := range release.Files {
		if name := ModuleName(file.Path); name != "" && file.Area == wheel.Library {
			api.addModule(name, file)
		}
	}
	slices.Sort(api.roots)
	return api
}

// OpenBoth is Open for the two releases of an upgrade. A file that is the same in
// both is read once, and they share its Module. Without an old release, oldAPI is nil.
func OpenBoth(oldRelease, newRelease *wheel.Release) (oldAPI, newAPI *API) {
	newAPI = Open(newRelease)
	if oldRelease == nil {
		return nil, newAPI
	}
	oldAPI = Open(oldRelease)
	// Besides its file, a Module depends only on which imports are the release's own.
	if slices.Equal(oldAPI.roots, newAPI.roots) {
		oldAPI.lender = newAPI
	}
	return oldAPI, newAPI
}

// ModuleName returns the module that an installed file defines, or "" if
// Python cannot import the file.
func ModuleName(file string) string {
	dir, base := path.Split(file)
	stem, extension, _ := strings.Cut(base, ".")
	if kind := bind.LastPart(extension); extension != "py" && kind != "so" && kind != "pyd" {
		return ""
	}
	name := dir + stem
	if stem == "__init__" {
		name = strings.TrimSuffix(dir, "/")
	}
	if strings.Count(name, "/") > maxHops || strings.ContainsFunc(name, isNotOfModulePath) {
		return ""
	}
	return strings.ReplaceAll(name, "/", ".")
}

func isNotOfModulePath(r rune) bool {
	return r != '/' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func isPackageFile(file string) bool { return strings.HasPrefix(path.Base(file), "__init__.") }

func isSource(file *wheel.File) bool { return strings.HasSuffix(file.Path, ".py") }

func (a *API) addModule(name string, file *wheel.File) {
	// Python prefers a package to a module of the same name. Source is
	// preferred to its compiled form, since only source shows an API.
	slot := a.slotFor(name)
	if slot.file == nil {
		slot.file = file
		return
	}
	packageOverModule := isPackageFile(file.Path) && !isPackageFile(slot.file.Path)
	sourceOverCompiled := isSource(file) && !isSource(slot.file)
	if packageOverModule || sourceOverCompiled {
		slot.file = file
	}
}

func (a *API) slotFor(name string) *slot {
	if a.slots[name] == nil {
		a.slots[name] = &slot{}
		if parent := bind.Parent(name); parent != "" {
			a.slotFor(parent).isPackage = true
		} else {
			a.roots = append(a.roots, name)
		}
	}
	return a.slots[name]
}

// Modules lists every module and package, sorted.
func (a *API) Modules() []string { return slices.Sorted(maps.Keys(a.slots)) }

// Size is the release's inflated size, and so tells what reading it all would cost.
func (a *API) Size() int64 { return a.release.Size }

// Provide hands over the outcome of parsing a file, which spares the API from
// reading it. Nothing of the tree is kept. Files that are no modules are ignored.
func (a *API) Provide(file string, tree *syntax.Module, parseErr error) {
	name := ModuleName(file)
	if slot := a.slots[name]; slot != nil && slot.file != nil && slot.file.Path == file {
		slot.fill(func() *Module { return a.newModule(name, file, tree, parseErr) })
	}
}

// Load reads modules on all cores, for a caller that is about to ask for them all.
func (a *API) Load(modules []string) {
	a.onAllCores(modules, func(name string) { a.Module(name) })
}

// InspectEach parses modules on all cores, for a caller that needs more than the
// model keeps. A tree and its strings are valid only until inspect returns. Modules
// that have no source, or that do not parse, are passed over.
func (a *API) InspectEach(modules []string, inspect func(name string, tree *syntax.Module)) {
	a.onAllCores(modules, func(name string) {
		if slot := a.slots[name]; slot != nil && slot.file != nil && isSource(slot.file) {
			a.parse(slot.file, func(tree *syntax.Module, err error) {
				if err == nil {
					inspect(name, tree)
				}
			})
		}
	})
}

func (a *API) onAllCores(modules []string, do func(name string)) {
	err := parallel.Each(context.Background(), len(modules), parallel.Cores, func(_, item int) error {
		do(modules[item])
		return nil
	})
	if err != nil {
		a.fail(err)
	}
}

// reader is the memory for reading and parsing one file after another.
type reader struct {
	parser syntax.Parser
	buffer []byte
}

var readers = sync.Pool{New: func() any { return &reader{parser: syntax.Parser{SharesAnnotations: true}} }}

func (a *API) read(name string, file *wheel.File) *Module {
	if file == nil {
		return &Module{Name: name}
	}
	if !isSource(file) {
		return &Module{Name: name, Path: file.Path, hasUnseenNames: true}
	}
	if a.lender != nil && a.lender.hasSameFile(name, file) {
		module := a.lender.Module(name)
		a.fail(a.lender.Err())
		return module
	}
	var module *Module
	a.parse(file, func(tree *syntax.Module, err error) { module = a.newModule(name, file.Path, tree, err) })
	return module
}

func (a *API) hasSameFile(module string, other *wheel.File) bool {
	slot := a.slots[module]
	return slot != nil && slot.file != nil && slot.file.Path == other.Path && wheel.Pair{Old: other, New: slot.file}.Identical()
}

func (a *API) parse(file *wheel.File, use func(*syntax.Module, error)) {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	source, err := file.Read(r.buffer)
	if err != nil {
		a.fail(fmt.Errorf("read %s of %s: %w", file.Path, a.release.Filename, err))
		use(nil, err)
		return
	}
	r.buffer = source
	use(r.parser.Parse(file.Path, source))
}

func (a *API) fail(err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.err == nil {
		a.err = err
	}
}
