package githubtest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
)

func getTarball(c *call) reply {
	commit := c.repo.resolve(c.PathValue("ref"))
	if commit == nil {
		return notFound()
	}
	link := rand.Text()
	c.server.archiveLinks[link] = commit
	c.header.Set("Location", c.server.archives.URL+"/"+c.repo.FullName+"/legacy.tar.gz/"+commit.sha+"?token="+link)
	return reply{status: http.StatusFound}
}

// serveArchive is the other origin. It is stricter than GitHub's: it refuses
// a request that brings the API's credentials along.
func (s *Server) serveArchive(w http.ResponseWriter, r *http.Request) {
	fault := s.nextFault(RouteDownload, r)
	unlock := s.lock()
	commit, status := s.archiveLinks[r.URL.Query().Get("token")], http.StatusOK
	switch {
	case commit == nil:
		status = http.StatusNotFound
	case r.Header.Get("Authorization") != "":
		status = http.StatusBadRequest
	case fault != nil:
		status = fault.Status
	}
	s.requests = append(s.requests, Request{Route: RouteDownload, Path: r.URL.Path, Status: status})
	unlock()

	switch {
	case status == http.StatusOK:
		w.Header().Set("Content-Type", "application/x-gzip")
		_, _ = w.Write(commit.tarball()) // the client may have gone
	case fault != nil && commit != nil:
		fault.write(w, commit.tarball())
	default:
		w.WriteHeader(status)
	}
}

// archive does what `git archive` does, for the export-ignore, export-subst
// and eol=crlf of the root's .gitattributes.
func archive(fullName string, c *commit) []byte {
	var data bytes.Buffer
	compressed, err := gzip.NewWriterLevel(&data, gzip.BestSpeed)
	tarball := tar.NewWriter(compressed)
	root := strings.ReplaceAll(fullName, "/", "-") + "-" + c.sha[:7] + "/"
	err = errors.Join(err,
		tarball.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": c.sha}}),
		tarball.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: root, Mode: 0o775}))

	for name, file := range c.root.walk("", true) {
		if c.hasAttribute(name, "export-ignore") {
			continue
		}
		header, content := &tar.Header{Name: root + name, Mode: 0o664}, ""
		switch file.mode {
		case modeFolder, modeSubmodule:
			header.Typeflag, header.Name, header.Mode = tar.TypeDir, header.Name+"/", 0o775
		case modeLink:
			header.Typeflag, header.Linkname = tar.TypeSymlink, file.content
		case modeExecutable:
			header.Mode = 0o775
			fallthrough
		default:
			content = c.exported(name, file.content)
			header.Size = int64(len(content))
		}
		err = errors.Join(err, tarball.WriteHeader(header))
		_, written := io.WriteString(tarball, content)
		err = errors.Join(err, written)
	}
	if err := errors.Join(err, tarball.Close(), compressed.Close()); err != nil {
		panic(err)
	}
	return data.Bytes()
}

func (c *commit) exported(name, content string) string {
	if c.hasAttribute(name, "export-subst") {
		content = strings.ReplaceAll(content, "$Format:%H$", c.sha)
	}
	if c.hasAttribute(name, "eol=crlf") {
		content = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(content)
	}
	return content
}

// hasAttribute matches patterns against a path, its folders and their names.
func (c *commit) hasAttribute(name, attribute string) bool {
	attributes := c.files[".gitattributes"]
	if attributes == nil {
		return false
	}
	for line := range strings.Lines(attributes.content) {
		fields := strings.Fields(line)
		if !slices.Contains(fields, attribute) {
			continue
		}
		for at := name; at != "."; at = path.Dir(at) {
			whole, _ := path.Match(strings.Trim(fields[0], "/"), at) // a bad pattern matches nothing
			base, _ := path.Match(fields[0], path.Base(at))
			if whole || base {
				return true
			}
		}
	}
	return false
}
