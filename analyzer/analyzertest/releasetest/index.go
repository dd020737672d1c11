package releasetest

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Index is a package index on loopback that speaks the Simple API in JSON.
type Index struct {
	// URL is the index's address, to be used as --index-url.
	URL    string
	server *httptest.Server

	mutex    sync.Mutex
	projects map[string][]Listed
	statuses map[string]string
	down     bool
	requests []string
}

// Listed is a file on the index, with what the index says about it.
type Listed struct {
	Path string
	// SHA256 defaults to the file's true hash.
	SHA256     string
	Yanked     bool
	Uploaded   time.Time
	Provenance bool
	// RequiresPython is a range, such as ">=3.9".
	RequiresPython string
	// MetadataApart offers a wheel's metadata as a file of its own (PEP 658).
	MetadataApart bool
}

// NewIndex starts an index that serves the wheels and sdists at paths.
func NewIndex(paths ...string) (*Index, error) {
	index := &Index{projects: map[string][]Listed{}, statuses: map[string]string{}}
	for _, path := range paths {
		if err := index.Add(Listed{Path: path}); err != nil {
			return nil, err
		}
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /simple/{project}/", index.serveProject)
	routes.HandleFunc("GET /files/{filename}", index.serveFile)
	index.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		index.mutex.Lock()
		index.requests = append(index.requests, r.URL.Path)
		down := index.down
		index.mutex.Unlock()
		if down {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	index.URL = index.server.URL + "/simple"
	return index, nil
}

// Close stops the index.
func (x *Index) Close() { x.server.Close() }

// Add lists one more file.
func (x *Index) Add(file Listed) error {
	if file.SHA256 == "" {
		data, err := os.ReadFile(file.Path)
		if err != nil {
			return err
		}
		sum := sha256.Sum256(data)
		file.SHA256 = hex.EncodeToString(sum[:])
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	project := projectOf(filepath.Base(file.Path))
	x.projects[project] = append(x.projects[project], file)
	return nil
}

// SetStatus gives a project a status marker, such as "quarantined".
func (x *Index) SetStatus(project, status string) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.statuses[project] = status
}

// SetDown makes the index answer every request with 503, or recover.
func (x *Index) SetDown(down bool) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.down = down
}

// Requests returns the paths asked for so far. Downloads start with "/files/".
func (x *Index) Requests() []string {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	return slices.Clone(x.requests)
}

var versionOnwards = regexp.MustCompile(`-\d.*`)

func projectOf(filename string) string {
	name := versionOnwards.ReplaceAllString(filename, "")
	return strings.ToLower(strings.NewReplacer("_", "-", ".", "-").Replace(name))
}

type projectPage struct {
	Meta   map[string]string `json:"meta"`
	Name   string            `json:"name"`
	Status map[string]string `json:"project-status,omitempty"`
	Files  []fileEntry       `json:"files"`
}

type fileEntry struct {
	Filename       string            `json:"filename"`
	URL            string            `json:"url"`
	Hashes         map[string]string `json:"hashes"`
	Yanked         bool              `json:"yanked"`
	Uploaded       time.Time         `json:"upload-time,omitzero"`
	Provenance     string            `json:"provenance,omitempty"`
	RequiresPython string            `json:"requires-python,omitempty"`
	MetadataApart  bool              `json:"core-metadata,omitempty"`
}

func (x *Index) serveProject(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("project")
	x.mutex.Lock()
	files, status := x.projects[name], x.statuses[name]
	x.mutex.Unlock()
	if len(files) == 0 {
		http.NotFound(w, r)
		return
	}
	page := projectPage{Meta: map[string]string{"api-version": "1.4"}, Name: name, Files: []fileEntry{}}
	if status != "" {
		page.Status = map[string]string{"status": status}
	}
	if status == "quarantined" {
		files = nil
	}
	for _, file := range files {
		filename := filepath.Base(file.Path)
		entry := fileEntry{
			Filename: filename, URL: "../../files/" + filename, Hashes: map[string]string{"sha256": file.SHA256},
			Yanked: file.Yanked, Uploaded: file.Uploaded, RequiresPython: file.RequiresPython, MetadataApart: file.MetadataApart,
		}
		if file.Provenance {
			entry.Provenance = "https://index.example/provenance/" + filename
		}
		page.Files = append(page.Files, entry)
	}
	w.Header().Set("Content-Type", "application/vnd.pypi.simple.v1+json")
	_ = json.NewEncoder(w).Encode(page) // the client sees a cut-off page
}

func (x *Index) serveFile(w http.ResponseWriter, r *http.Request) {
	filename := r.PathValue("filename")
	x.mutex.Lock()
	files := x.projects[projectOf(filename)]
	x.mutex.Unlock()
	for _, file := range files {
		if filepath.Base(file.Path) == filename {
			http.ServeFile(w, r, file.Path)
			return
		}
		if file.MetadataApart && filepath.Base(file.Path)+".metadata" == filename {
			serveMetadata(w, r, file.Path)
			return
		}
	}
	http.NotFound(w, r)
}

func serveMetadata(w http.ResponseWriter, r *http.Request, wheel string) {
	archive, err := zip.OpenReader(wheel)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if strings.HasSuffix(entry.Name, ".dist-info/METADATA") {
			if content, err := entry.Open(); err == nil {
				_, _ = io.Copy(w, content) // the client sees a cut-off file
				return
			}
		}
	}
	http.NotFound(w, r)
}
