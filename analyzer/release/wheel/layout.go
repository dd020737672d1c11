package wheel

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// layOut works out where each file is installed, and sorts the files by that.
func (r *Release) layOut() error {
	r.cleanNames()
	if r.Format == Sdist {
		r.stripTopFolder()
	}
	place := r.placeSourceFiles
	if r.Format == Wheel {
		place = r.placeWheelFiles
	}
	if err := place(); err != nil {
		return err
	}
	r.dropCollisions()
	slices.SortFunc(r.Files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	return nil
}

func (f *File) install(area Area, path string) {
	f.Area, f.Path, f.key = area, path, pairKey{path: path}
}

// installVersioned places a file whose folder is named after the version.
func (f *File) installVersioned(area Area, below string) {
	f.Area, f.Path, f.key = area, f.Name, pairKey{area, below}
}

func (r *Release) placeWheelFiles() error {
	info, err := r.infoFolder()
	if err != nil {
		return err
	}
	for _, file := range r.Files {
		top, below, nested := strings.Cut(file.Name, "/")
		scheme, installed, _ := strings.Cut(below, "/")
		switch {
		case nested && top == info:
			file.installVersioned(Info, below)
		case !nested || !strings.HasSuffix(top, ".data"):
			file.install(Library, file.Name)
		case installed != "" && (scheme == "purelib" || scheme == "platlib"):
			file.install(Library, installed)
		default:
			file.installVersioned(Data, below)
		}
	}
	return nil
}

// infoFolder finds the wheel's dist-info folder. Of several, it prefers the one
// that the wheel's own name points to.
func (r *Release) infoFolder() (string, error) {
	var folders []string
	for _, file := range r.Files {
		if top, _, nested := strings.Cut(file.Name, "/"); nested && strings.HasSuffix(top, ".dist-info") {
			folders = append(folders, top)
		}
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	if len(folders) == 0 {
		return "", errors.New("not a wheel: it has no dist-info folder")
	}
	if len(folders) > 1 {
		r.addAmbiguity(Ambiguity{Kind: severalInfoFolders})
	}
	own := slices.IndexFunc(folders, func(folder string) bool {
		return strings.HasPrefix(r.Filename, strings.TrimSuffix(folder, ".dist-info")+"-")
	})
	return folders[max(own, 0)], nil
}

// placeSourceFiles predicts what building the sdist or the folder would install.
func (r *Release) placeSourceFiles() error {
	root, eggInfo := r.sdistRoot()
	packages, err := r.sdistPackages(root, eggInfo)
	if err != nil {
		return err
	}
	for _, file := range r.Files {
		installed, inRoot := strings.CutPrefix(file.Name, root)
		top, below, _ := strings.Cut(installed, "/")
		switch {
		case file.Name == "PKG-INFO":
			file.installVersioned(Info, "METADATA")
		case inRoot && top == eggInfo && below != "" && below != "METADATA":
			file.installVersioned(Info, below)
		case inRoot && packages[strings.TrimSuffix(top, ".py")]:
			file.install(Library, installed)
		default:
			file.install(Source, file.Name)
		}
	}
	return nil
}

func (r *Release) stripTopFolder() {
	if len(r.Files) == 0 {
		return
	}
	top, _, _ := strings.Cut(r.Files[0].Name, "/")
	top += "/"
	if slices.ContainsFunc(r.Files, func(f *File) bool { return !strings.HasPrefix(f.Name, top) }) {
		r.addAmbiguity(Ambiguity{Kind: severalTopFolders})
	}
	for _, file := range r.Files {
		file.Name = strings.TrimPrefix(file.Name, top)
	}
}

// sdistRoot finds the folder that holds the packages, as a prefix of names, and
// the egg-info folder that setuptools writes there.
func (r *Release) sdistRoot() (root, eggInfo string) {
	hasSrc, srcIsPackage := false, false
	for _, file := range r.Files {
		folder := path.Dir(file.Name)
		if strings.HasSuffix(folder, ".egg-info") && strings.Count(folder, "/") <= 1 && !IsAuxiliary(path.Dir(folder)) {
			return path.Split(folder)
		}
		hasSrc = hasSrc || (strings.HasPrefix(file.Name, "src/") && strings.HasSuffix(file.Name, ".py"))
		srcIsPackage = srcIsPackage || file.Name == "src/__init__.py"
	}
	if hasSrc && !srcIsPackage {
		return "src/", ""
	}
	return "", ""
}

// sdistPackages names the top-level packages and modules: those that egg-info
// lists, the project's namesake, and any that a build would discover by itself.
func (r *Release) sdistPackages(root, eggInfo string) (map[string]bool, error) {
	packages := map[string]bool{}
	if r.Format == Folder {
		packages[strings.ReplaceAll(strings.ToLower(r.Metadata.Name), "-", "_")] = true
	} else if name, _, ok := r.namedInFilename(); ok {
		packages[strings.ReplaceAll(name, "-", "_")] = true
	}
	for _, file := range r.Files {
		installed, inRoot := strings.CutPrefix(file.Name, root)
		top, below, _ := strings.Cut(installed, "/")
		switch {
		case !inRoot:
		case top == eggInfo && below == "top_level.txt":
			listed, err := file.ReadSmall()
			if err != nil {
				return nil, err
			}
			for name := range strings.FieldsSeq(string(listed)) {
				packages[name] = true
			}
		case below == "__init__.py" && !IsAuxiliary(top), root != "" && strings.HasSuffix(installed, ".py"):
			packages[strings.TrimSuffix(top, ".py")] = true
		}
	}
	return packages, nil
}

// IsAuxiliary reports whether build tools leave an sdist's top-level folder or
// module out, unless they are told otherwise.
func IsAuxiliary(folder string) bool {
	switch folder {
	case "test", "tests", "doc", "docs", "example", "examples", "benchmarks", "scripts", "tools", "conftest", "noxfile":
		return true
	}
	return false
}
