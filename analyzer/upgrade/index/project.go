package index

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"deps.dev/util/pypi"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

const (
	maxPageSize = 64 << 20
	acceptPage  = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html; q=0.1, text/html; q=0.01"
)

// Project is what an index lists for one package.
type Project struct {
	Name        string
	Quarantined bool
	// Retired is "archived" or "deprecated" for a project that is no longer kept up.
	// RetiredReason is the index's own text.
	Retired, RetiredReason string
	files                  []File
}

// File is a wheel or an sdist that an index lists.
type File struct {
	Filename string
	// Hashes maps an algorithm's name to a lower-case hex digest. It may be empty.
	Hashes       map[string]string
	Yanked       bool
	YankedReason string
	// Uploaded is zero when the index does not say.
	Uploaded      time.Time
	HasProvenance bool
	// RequiresPython holds PEP 440 specifiers. It is empty when the index does not say.
	RequiresPython string
	// Size is 0 when the index does not say.
	Size int64

	project string
	// fresh says that the page was fetched past every cache, as the file should be.
	fresh    bool
	metadata metadataOffer
	index    *Index
	address  string
	// version is in its normal spelling. It is not kept parsed, since files are shared
	// between goroutines and comparing two pep440.Version values writes to them.
	version string
	// wheel is nil for an sdist.
	wheel *pypi.WheelInfo
}

// SHA256 returns the hash that the index gives, or "".
func (f File) SHA256() string { return f.Hashes["sha256"] }

// Version returns the version in its normal spelling.
func (f File) Version() string { return f.version }

// IsAt reports whether the index lists the file at an address. A query, which is
// often a signature that changes with every page, makes no difference.
func (f File) IsAt(address string) bool { return canonical(address) == canonical(f.address) }

// IndexID stands for the index that lists the file, and reveals nothing of it.
func (f File) IndexID() string { return f.index.id() }

var (
	validName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`)
	// A file's name becomes a path in the cache.
	validFilename = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._+!-]{0,239}$`)
)

// Project fetches a package's page. With fresh, caches on the way are told to stand aside.
func (x *Index) Project(ctx context.Context, name string, fresh bool) (*Project, error) {
	project := &Project{Name: pypi.CanonPackageName(name)}
	if !validName.MatchString(project.Name) {
		return nil, fmt.Errorf("%q is not a package name", name)
	}
	header := http.Header{"Accept": {acceptPage}}
	if fresh {
		header.Set("Cache-Control", "no-cache")
	}
	fromDevpi := false
	read := func(reply *http.Response) error {
		fromDevpi = isFromDevpi(reply)
		body, err := io.ReadAll(io.LimitReader(reply.Body, maxPageSize+1))
		if err != nil {
			return err
		}
		listed, err := readPage(reply.Header.Get("Content-Type"), body)
		if err != nil {
			return permanent{err}
		}
		project.fill(x, listed, reply, fresh)
		return nil
	}
	err := x.get(ctx, x.URL()+"/"+project.Name+"/", header, read)
	// At its short address, /user/index, devpi serves this API only to the user
	// agents of installers. To others it describes the project in its own way.
	isShortOnDevpi := errors.Is(err, errNotFoundOnDevpi) || (fromDevpi && len(project.files) == 0)
	if isShortOnDevpi && !strings.HasSuffix(x.address.Path, "/+simple") {
		err = x.get(ctx, x.URL()+"/+simple/"+project.Name+"/", header, read)
	}
	if errors.Is(err, ErrNotFound) {
		return nil, fmt.Errorf("package %s was %w on the index", project.Name, err)
	}
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", project.Name, err)
	}
	return project, nil
}

func readPage(contentType string, body []byte) (page, error) {
	if len(body) > maxPageSize {
		return page{}, fmt.Errorf("the index's page is larger than %d MiB", maxPageSize>>20)
	}
	switch mediaType, _, _ := mime.ParseMediaType(contentType); mediaType {
	case "application/vnd.pypi.simple.v1+json", "application/json":
		return readJSONPage(body)
	case "application/vnd.pypi.simple.v1+html", "text/html":
		return readHTMLPage(body)
	default:
		return page{}, fmt.Errorf("the index answered with %q, not a Simple API page", mediaType)
	}
}

// fill keeps the files that an installer could use; old pages also list eggs,
// installers and invalid versions.
func (p *Project) fill(x *Index, listed page, reply *http.Response, fresh bool) {
	p.Quarantined = listed.status == "quarantined"
	if listed.status == "archived" || listed.status == "deprecated" {
		p.Retired, p.RetiredReason = listed.status, listed.statusReason
	}
	base, err := reply.Request.URL.Parse(listed.base)
	if err != nil {
		base = reply.Request.URL
	}
	for _, file := range listed.files {
		address, err := base.Parse(file.address)
		if err != nil || !p.readFilename(&file) {
			continue
		}
		address.Fragment = ""
		file.project, file.index, file.address = p.Name, x, address.String()
		file.fresh = fresh
		p.files = append(p.files, file)
	}
}

func (p *Project) readFilename(file *File) bool {
	var version string
	var err error
	switch {
	case !validFilename.MatchString(file.Filename):
		return false
	case strings.HasSuffix(file.Filename, ".whl"):
		if file.wheel, err = pypi.ParseWheelName(file.Filename); err != nil || pypi.CanonPackageName(file.wheel.Name) != p.Name {
			return false
		}
		version = file.wheel.Version
	case strings.HasSuffix(file.Filename, ".tar.gz"), strings.HasSuffix(file.Filename, ".zip"):
		if _, version, err = pypi.SdistVersion(p.Name, file.Filename); err != nil {
			return false
		}
	default:
		return false
	}
	file.version, err = specifier.Version(version)
	return err == nil
}

// Release returns the files of one version, those that installers prefer first.
func (p *Project) Release(version string) ([]File, error) {
	wanted, err := specifier.Version(version)
	if err != nil {
		return nil, fmt.Errorf("%q is not a version", version)
	}
	files := p.filesWhere(func(file File) bool { return specifier.Key(file.version) == specifier.Key(wanted) })
	if len(p.files) == 0 { // as with a proxy's sign-in page
		return nil, fmt.Errorf("%s %s was %w: the index's page lists no release at all", p.Name, version, ErrNotFound)
	}
	if len(files) == 0 {
		// An index hides a single release that it quarantines, and does not say so.
		if slices.ContainsFunc(p.files, func(file File) bool { return specifier.Compare(file.version, wanted) > 0 }) {
			return nil, fmt.Errorf("%s %s was %w on the index, which lists later releases; it may have been deleted or quarantined", p.Name, version, ErrNotFound)
		}
		return nil, fmt.Errorf("%s %s was %w on the index; it may be too new, or have been deleted or quarantined", p.Name, version, ErrNotFound)
	}
	slices.SortFunc(files, byPreference)
	return files, nil
}

// File returns the file with a given name.
func (p *Project) File(filename string) (File, error) {
	files := p.filesWhere(func(file File) bool { return file.Filename == filename })
	if len(files) == 0 {
		return File{}, fmt.Errorf("%s was %w on the index", filename, ErrNotFound)
	}
	return files[0], nil
}

// Candidates lists the versions that a range can resolve to: those that are not
// yanked, and that some Python in a range of them can install. An empty range
// stands for every Python. A nil Project has none.
func (p *Project) Candidates(python string) []string {
	if p == nil {
		return nil
	}
	var versions []string
	fits := map[string]bool{} // hundreds of files share a few ranges
	for _, file := range p.files {
		if _, known := fits[file.RequiresPython]; !known {
			fits[file.RequiresPython] = specifier.Set(python).SharesPython(file.RequiresPython)
		}
		if !file.Yanked && fits[file.RequiresPython] {
			versions = append(versions, file.Version())
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

func (p *Project) filesWhere(wanted func(File) bool) []File {
	var files []File
	for _, file := range p.files {
		if wanted(file) {
			files = append(files, file)
		}
	}
	return files
}

// Pool joins what two indexes list for one package. The first may be nil.
func Pool(first, second *Project) *Project {
	if first == nil {
		return second
	}
	return &Project{
		Name: first.Name, Quarantined: first.Quarantined || second.Quarantined,
		Retired: first.Retired, RetiredReason: first.RetiredReason,
		files: slices.Concat(first.files, second.files),
	}
}
