package sdk

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// API is a release's API. A module is read when it is first asked for.
// It is safe for concurrent use.
type API struct {
	release *wheel.Release
	slots   map[string]*slot
	roots   []string
	// lender is another release, whose modules serve for the files that are the same.
	lender *API

	failuresMu sync.Mutex
	// failures holds the answers of ImportFailure.
	failures map[string]*ImportFailure

	mu  sync.Mutex
	err error
}

// slot holds a module that may not have been read yet.
type slot struct {
	// file is nil for a folder without an __init__.py.
	file      *wheel.File
	isPackage bool
	once      sync.Once
	module    *Module
	// isRead says that the module is there, so that asking for it costs nothing.
	isRead atomic.Bool

	indexOnce sync.Once
	index     *starIndex
	// skimmedIndex is made from what the star imports list in __all__, without reading the rest.
	skimOnce     sync.Once
	skimmedIndex *starIndex
}

// Roots lists the top-level packages and modules, sorted.
func (a *API) Roots() []string { return a.roots }

// Owns reports whether a dotted name starts with one of the release's roots.
func (a *API) Owns(module string) bool {
	_, found := slices.BinarySearch(a.roots, bind.Root(module))
	return found
}

// HasModule reports whether a module exists, without reading it.
func (a *API) HasModule(name string) bool { return a.slots[name] != nil }

// IsPackage reports whether a module is a folder, without reading it.
func (a *API) IsPackage(name string) bool {
	slot := a.slots[name]
	return slot != nil && (slot.isPackage || isPackageFile(slot.file.Path))
}

// Module returns a module by its absolute name, or nil if there is none.
func (a *API) Module(name string) *Module {
	slot := a.slots[name]
	if slot == nil {
		return nil
	}
	return slot.fill(func() *Module { return a.read(name, slot.file) })
}

// fill returns the slot's module, which only the first caller makes.
func (s *slot) fill(makeModule func() *Module) *Module {
	s.once.Do(func() {
		s.module = makeModule()
		s.isRead.Store(true)
	})
	return s.module
}

// Config returns the configuration of the provider under a root, or nil.
func (a *API) Config(root string) *Config {
	if module := a.Module(codegen.ConfigModule(root)); module != nil {
		return module.Config
	}
	return nil
}

// Err returns the first failure to read a file or to finish a lookup. Answers
// given so far may then be Unsure for that reason alone. A syntax error is not such
// a failure: it is its Module's Err.
func (a *API) Err() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.err
}
