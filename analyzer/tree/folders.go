package tree

import (
	"iter"
	"strings"
)

// These work on clean paths from the repository's root, which is ".".

// Ancestors yields a path, and then each folder above it.
func Ancestors(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// path.Dir would clean each one, and this runs for every file of a repository.
		for yield(name) && name != "." {
			if slash := strings.LastIndexByte(name, '/'); slash > 0 {
				name = name[:slash]
			} else {
				name = "."
			}
		}
	}
}

// MarkAncestors adds a path and the folders above it to a set that only it has added to.
func MarkAncestors(marked map[string]bool, name string) {
	for ancestor := range Ancestors(name) {
		if marked[ancestor] {
			return
		}
		marked[ancestor] = true
	}
}

// HasAncestor reports whether a set has a path, or a folder above it.
func HasAncestor(name string, among map[string]bool) bool {
	for ancestor := range Ancestors(name) {
		if among[ancestor] {
			return true
		}
	}
	return false
}

// IsWithin reports whether a path is a folder, or lies under it.
func IsWithin(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}
