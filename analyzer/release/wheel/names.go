package wheel

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// cleanNames spells each name as the place that an installer would write to.
func (r *Release) cleanNames() {
	for _, file := range r.Files {
		switch name := file.Name; {
		case path.IsAbs(name), strings.Contains("/"+name+"/", "/../"):
			r.addAmbiguity(Ambiguity{Name: name, Kind: escapingName})
		case strings.ContainsAny(name, `\:`), strings.ContainsFunc(name, unicode.IsControl), strings.TrimRight(name, ". ") != name:
			r.addAmbiguity(Ambiguity{Name: name, Kind: unportableName})
		}
		file.Name = path.Clean(file.Name)
	}
}

// dropCollisions reports files that could overwrite each other. Of two that
// certainly do, the later one stays, as it does with pip.
func (r *Release) dropCollisions() {
	byPlace := make(map[string]*File, len(r.Files))
	paths := make(map[string]bool, len(r.Files))
	keys := map[pairKey]bool{}
	for i, file := range slices.Backward(r.Files) {
		if paths[file.Path] || keys[file.key] {
			r.addAmbiguity(Ambiguity{Name: file.Path, Kind: repeatedEntry})
			r.Files[i] = nil
			continue
		}
		paths[file.Path] = true
		if file.key.area != Library {
			keys[file.key] = true
		}
		place := foldPath(file.Path)
		if other := byPlace[place]; other != nil {
			r.addAmbiguity(Ambiguity{Name: file.Path, Kind: collidingName, Detail: other.Path})
		}
		byPlace[place] = file
	}
	r.Files = slices.DeleteFunc(r.Files, func(f *File) bool { return f == nil })

	folders := map[string]bool{}
	for _, file := range r.Files {
		for folder := file.Path; strings.Contains(folder, "/"); {
			if folder = folder[:strings.LastIndexByte(folder, '/')]; folders[folder] {
				break
			}
			folders[folder] = true
			if paths[folder] {
				r.addAmbiguity(Ambiguity{Name: folder, Kind: fileAndFolder})
			}
		}
	}
}

// foldPath gives one spelling to paths that some file system treats as one.
func foldPath(path string) string {
	return strings.ToLower(norm.NFC.String(path))
}
