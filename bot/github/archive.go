package github

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v62/github"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

const (
	// maxArchive bounds a tarball's inflated size.
	maxArchive     = 4 << 30
	archiveTimeout = 5 * time.Minute
)

// readArchive streams the commit's tarball, and spools the wanted blobs and those
// that the review may ask for later. The archive may have altered a file, so each
// is checked against its SHA when it is read.
// While the commit is not listed yet, it returns the archive's entries.
func (c *commit) readArchive(ctx context.Context, wanted map[string]bool) (*arrivingEntries, error) {
	defer analyzer.Waiting(ctx)()
	entries := c.objects.spool.newEntries()
	r := c.objects.repository
	download := func(ctx context.Context, client *gogithub.Client) (*arrivingEntries, *gogithub.Response, error) {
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
		scanned := c.objects.spool.newEntries()
		return scanned, response, c.scan(tar.NewReader(limited(inflated, maxArchive, "the repository's tarball")), wanted, scanned)
	}
	err := Retry(ctx, func() error {
		scanned, err := onceWithin(ctx, r.api, archiveTimeout, download)
		entries = cmp.Or(scanned, entries)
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

func (c *commit) scan(archive *tar.Reader, wanted map[string]bool, entries *arrivingEntries) error {
	o := c.objects
	writer := spoolWriter{spool: o.spool}
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		file, ok := archiveEntry(header)
		if !ok || file.Size > tree.MaxFileSize {
			continue
		}
		isListing := c.files == nil // then every file is hashed, to learn its folder
		listed, isListed := c.files[file.Path]
		spare := file.Size <= maxSpareFile && o.spared < maxSpare && (file.Mode == modeLink || mayBeRead(file.Path))
		needed := wanted[listed.ID] || spare
		if !isListing && (!isListed || !needed || o.spool.has(listed.ID)) {
			continue
		}

		content := io.MultiReader(strings.NewReader(header.Linkname), archive)
		digest := objectHash("blob", file.Size)
		if isListing {
			content = io.TeeReader(content, digest)
		}
		var chunks []chunk
		if needed {
			chunks, err = writer.write(content, file.Size)
		} else {
			_, err = io.Copy(io.Discard, content)
		}
		if err != nil {
			return err
		}

		if file.SHA = listed.ID; isListing {
			file.SHA = hex.EncodeToString(digest.Sum(nil))
			if err := entries.add(file); err != nil {
				return err
			}
		}
		if needed {
			o.spool.name(file.SHA, chunks)
		}
		if needed && !wanted[listed.ID] {
			o.spared += file.Size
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
	maxSpare     = maxKept
)

// mayBeRead guesses whether the analyzer will ask for a file. A wrong guess
// costs disk or a request, and never changes a result.
func mayBeRead(file string) bool {
	if tree.IsInstalled(file) {
		return false
	}
	name := path.Base(file)
	return path.Ext(name) == ".py" || strings.HasPrefix(name, "Pulumi.") || manifest.IsDependencyFile(file) || settings.AreAmong([]string{file})
}
