package github

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v62/github"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

const (
	// maxArchive bounds a tarball's inflated size.
	maxArchive     = 4 << 30
	archiveTimeout = 5 * time.Minute
)

// readArchive streams the commit's tarball, keeping the wanted blobs and those
// that the review may ask for later. Each is kept under the SHA of its content,
// so a file that the archive altered is never mistaken for the commit's.
// While the commit is not listed yet, it returns the archive's entries.
func (c *commit) readArchive(ctx context.Context, wanted map[string]bool) ([]entry, error) {
	var entries []entry
	r := c.objects.repository
	download := func(ctx context.Context, client *gogithub.Client) ([]entry, *gogithub.Response, error) {
		const renames = 3 // each is a redirect before the one to the archive
		link, response, err := client.Repositories.GetArchiveLink(ctx, r.owner, r.name, gogithub.Tarball, &gogithub.RepositoryContentGetOptions{Ref: c.sha}, renames)
		if err != nil {
			return nil, response, err
		}
		request, err := client.NewRequest(http.MethodGet, link.String(), nil)
		if err != nil {
			return nil, response, err
		}
		if response, err = client.BareDo(ctx, request); err != nil {
			return nil, response, err
		}
		defer response.Body.Close()
		inflated, err := gzip.NewReader(response.Body)
		if err != nil {
			return nil, response, err
		}
		entries, err := c.scan(tar.NewReader(limited(inflated, maxArchive, "the repository's tarball")), wanted)
		return entries, response, err
	}
	err := retrying(ctx, func() (err error) {
		entries, err = onceWithin(ctx, r.api, archiveTimeout, download)
		return err
	})
	if errors.Is(err, ErrTooLarge) || errors.Is(err, ErrForbidden) || IsMissing(err) {
		err = nil // what it did not yield is asked for piece by piece, within those limits
	}
	if err == nil {
		c.downloads++
	}
	return entries, err
}

func (c *commit) scan(archive *tar.Reader, wanted map[string]bool) ([]entry, error) {
	var entries []entry
	var buffer bytes.Buffer
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return entries, err
		}
		file, ok := archiveEntry(header)
		listed := c.files[file.Path]
		spare := file.Size <= maxSpareFile && c.objects.kept < maxSpare && (file.Mode == modeLink || mayBeRead(file.Path))
		needed := wanted[listed.ID] || spare
		isListing := c.files == nil // then every file is hashed, to learn its folder
		if !ok || file.Size > tree.MaxFileSize || (!needed && !isListing) {
			continue
		}

		buffer.Reset()
		buffer.WriteString(header.Linkname)
		if _, err := buffer.ReadFrom(archive); err != nil {
			return entries, err
		}
		data := buffer.Bytes()
		file.SHA = objectSHA("blob", data)
		switch {
		case isListing:
			if entries = append(entries, file); len(entries) > maxEntries {
				return nil, errTooManyFiles
			}
		case file.SHA != listed.ID:
			// With eol=crlf in .gitattributes, the archive alters every text file.
			data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
			file.SHA = objectSHA("blob", data)
		}
		if needed {
			if err := c.objects.keep(file.SHA, bytes.Clone(data)); err != nil {
				return entries, err
			}
		}
	}
}

// archiveEntry drops the archive's one root folder from the path.
func archiveEntry(header *tar.Header) (file entry, ok bool) {
	_, name, _ := strings.Cut(header.Name, "/")
	switch {
	case header.Typeflag == tar.TypeSymlink:
		return entry{Path: name, Mode: modeLink, Size: int64(len(header.Linkname))}, true
	case header.Mode&0o100 != 0:
		file.Mode = modeExecutable
	default:
		file.Mode = modeFile
	}
	file.Path, file.Size = name, header.Size
	return file, header.Typeflag == tar.TypeReg
}

// Files that nobody has asked for yet are kept within these sizes.
const (
	maxSpareFile = 4 << 20
	maxSpare     = maxKept / 2
)

// mayBeRead guesses whether the analyzer will ask for a file. A wrong guess
// costs memory or a request, and never changes a result.
func mayBeRead(file string) bool {
	if strings.Contains(file, "site-packages/") || strings.Contains(file, "node_modules/") {
		return false
	}
	name := path.Base(file)
	return path.Ext(name) == ".py" || strings.HasPrefix(name, "Pulumi.") || analyzer.MayMatter([]string{file})
}
