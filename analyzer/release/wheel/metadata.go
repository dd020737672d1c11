package wheel

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"deps.dev/util/pypi"
	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// Metadata is what a release says about itself, in its own spelling.
type Metadata struct {
	Name, Version  string
	RequiresPython string
	// Requires holds one PEP 508 requirement for each dependency.
	Requires []string
	// Repository is the address that the release gives for its source, if any.
	Repository string
	// Path is that of the file that states the requirements. A folder may have none.
	Path string
}

func (r *Release) readMetadata() error {
	file := r.Info("METADATA")
	if file == nil {
		return errors.New("not a Python release: it has no METADATA or PKG-INFO")
	}
	text, err := file.ReadSmall()
	if err != nil {
		return err
	}
	fields := parseFields(string(text))
	single := func(name string) string {
		values := fields[strings.ToLower(name)]
		if len(values) == 0 {
			return ""
		}
		if len(values) > 1 {
			r.addAmbiguity(Ambiguity{Name: file.Path, Kind: repeatedField, Detail: name})
		}
		return values[0]
	}
	r.Metadata = Metadata{
		Name: single("Name"), Version: single("Version"), RequiresPython: single("Requires-Python"),
		Requires: fields["requires-dist"], Repository: repositoryIn(fields), Path: file.Path,
	}
	if r.Metadata.Name == "" || r.Metadata.Version == "" {
		return fmt.Errorf("%s gives no name and version", file.Path)
	}
	// Until 2023, setuptools left an sdist's dependencies out of PKG-INFO.
	if r.Format == Sdist && len(r.Metadata.Requires) == 0 {
		text, err = r.Info("requires.txt").ReadSmall()
		r.Metadata.Requires = parseEggRequires(string(text))
	}
	return err
}

// repositoryIn reads "Project-URL: Repository, https://…", or else the home page.
func repositoryIn(fields map[string][]string) string {
	for _, link := range fields["project-url"] {
		label, address, _ := strings.Cut(link, ",")
		switch strings.ToLower(strings.TrimSpace(label)) {
		case "repository", "source", "source code":
			return strings.TrimSpace(address)
		}
	}
	return strings.Join(fields["home-page"], " ")
}

// parseFields reads headers as Python's email parser does for installers. Unlike
// net/mail, it ends a line at a lone CR and stops quietly at a malformed one.
func parseFields(text string) map[string][]string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	text, _, _ = strings.Cut(text, "\n\n")
	unfolded := strings.NewReplacer("\n ", " ", "\n\t", " ").Replace(text)
	fields := map[string][]string{}
	for line := range strings.Lines(unfolded) {
		if strings.HasPrefix(line, "From ") {
			continue
		}
		name, value, ok := strings.Cut(line, ":")
		if !ok || strings.ContainsAny(name, " \t") {
			break
		}
		name = strings.ToLower(name)
		fields[name] = append(fields[name], strings.TrimSpace(value))
	}
	return fields
}

// parseEggRequires reads requires.txt, whose sections are "[extra:marker]".
func parseEggRequires(text string) []string {
	var requires []string
	var condition string
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			condition = sectionCondition(strings.Trim(line, "[]"))
		default:
			requires = append(requires, line+condition)
		}
	}
	return requires
}

func sectionCondition(section string) string {
	extra, marker, _ := strings.Cut(section[:min(len(section), maxNameSize)], ":")
	switch {
	case extra == "" && marker == "":
		return ""
	case extra == "":
		return " ; " + marker
	case marker == "":
		return fmt.Sprintf(" ; extra == %q", extra)
	}
	return fmt.Sprintf(" ; (%s) and extra == %q", marker, extra)
}

// namedInFilename returns the canonical name and the version that the file's
// name gives. A file that somebody renamed to "old.whl" gives none.
func (r *Release) namedInFilename() (name, version string, ok bool) {
	if r.Format == Wheel {
		info, err := pypi.ParseWheelName(r.Filename)
		if err != nil {
			return "", "", false
		}
		return pypi.CanonPackageName(info.Name), info.Version, true
	}
	return splitStem(strings.TrimSuffix(strings.TrimSuffix(r.Filename, path.Ext(r.Filename)), ".tar"))
}

// splitStem splits "name-version", where the name may hold dashes.
func splitStem(stem string) (name, version string, ok bool) {
	i := strings.LastIndexByte(stem, '-')
	if i < 0 {
		return "", "", false
	}
	_, err := pep440.Parse(stem[i+1:])
	return pypi.CanonPackageName(stem[:i]), stem[i+1:], err == nil
}

// checkIdentity requires the file's name, the dist-info folder's name and the
// metadata to name one release.
func (r *Release) checkIdentity() {
	agrees := func(name, version string, ok bool) bool {
		isSameVersion := version == r.Metadata.Version || specifier.Same(version, r.Metadata.Version)
		return !ok || (name == pypi.CanonPackageName(r.Metadata.Name) && isSameVersion)
	}
	stated := fmt.Sprintf("%.80s %.80s", r.Metadata.Name, r.Metadata.Version)
	if !agrees(r.namedInFilename()) {
		r.addAmbiguity(Ambiguity{Kind: misnamedRelease, Detail: stated})
	}
	if folder := path.Dir(r.Metadata.Path); !agrees(splitStem(strings.TrimSuffix(folder, ".dist-info"))) {
		r.addAmbiguity(Ambiguity{Name: folder, Kind: misnamedRelease, Detail: stated})
	}
}
