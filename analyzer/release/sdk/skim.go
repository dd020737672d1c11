package sdk

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// skim shows a module's source to look, for a question that needs no model. It
// does not where the model is at hand, or where there is no source to be had.
func (a *API) skim(name string, look func(source []byte, parser *syntax.Parser)) {
	slot := a.slots[name]
	if slot == nil || slot.file == nil || !isSource(slot.file) || slot.isRead.Load() {
		return
	}
	r := readers.Get().(*reader)
	defer readers.Put(r)
	// The caller goes on to the model, which reports the error.
	if source, err := slot.file.Read(r.buffer); err == nil {
		r.buffer = source
		look(source, &r.parser)
	}
}

// Mentioning lists the modules whose source may hold any of some words, sorted.
// It parses nothing, and so takes a fraction of the time that Load would.
func (a *API) Mentioning(words []string) []string {
	const mostWords = 16 // past which searching costs more than parsing
	if len(words) == 0 {
		return nil
	}
	if len(words) > mostWords {
		return a.Modules()
	}
	var mutex sync.Mutex
	isCleared := map[string]bool{}
	a.onAllCores(a.Modules(), func(name string) {
		a.skim(name, func(source []byte, _ *syntax.Parser) {
			mentions := slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(source, []byte(word)) })
			mutex.Lock()
			defer mutex.Unlock()
			isCleared[name] = !mentions
		})
	})
	return slices.DeleteFunc(a.Modules(), func(name string) bool { return isCleared[name] })
}

// skimAll returns a module's __all__, if that is one list at its top level and is
// not mentioned again. It parses only as far as that, which in a generated file is
// a dozen lines. It returns nil for any other module.
func (a *API) skimAll(name string) (names []string) {
	a.skim(name, func(source []byte, parser *syntax.Parser) {
		_, afterStart, _ := bytes.Cut(source, []byte(bind.AllVariable))
		_, rest, hasEnd := bytes.Cut(afterStart, []byte("]\n"))
		if !hasEnd || bytes.Count(source, []byte(bind.AllVariable)) != 1 {
			return
		}
		top, err := parser.Parse(name, source[:len(source)-len(rest)])
		if err != nil || len(top.Body) == 0 {
			return
		}
		var all bind.All
		all.Read(top.Body[len(top.Body)-1], bind.Certain)
		for _, listed := range all.Names {
			names = append(names, strings.Clone(listed))
		}
	})
	return names
}
