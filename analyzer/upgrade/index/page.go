package index

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	"golang.org/x/net/html"
)

// page is a project's page in either form. Its files' addresses may be relative.
type page struct {
	apiVersion, status, statusReason, base string
	files                                  []File
}

// check refuses a later major version, as the specification requires.
func (p page) check() error {
	if major, _, _ := strings.Cut(p.apiVersion, "."); major != "1" && major != "" {
		return fmt.Errorf("the index speaks version %q of the Simple API, not version 1", p.apiVersion)
	}
	return nil
}

type jsonPage struct {
	Meta struct {
		Version string `json:"api-version"`
	} `json:"meta"`
	Project struct {
		Status string `json:"status"`
		Reason string `json:"reason"`
	} `json:"project-status"`
	Files []struct {
		Filename   string            `json:"filename"`
		URL        string            `json:"url"`
		Hashes     map[string]string `json:"hashes"`
		Yanked     yank              `json:"yanked"`
		Uploaded   string            `json:"upload-time"`
		Provenance string            `json:"provenance"`
		Python     string            `json:"requires-python"`
		Size       int64             `json:"size"`
		Metadata   metadataOffer     `json:"core-metadata"`
	} `json:"files"`
}

// yank is a boolean or, for a yanked file, the reason.
type yank struct {
	yanked bool
	reason string
}

func (y *yank) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &y.yanked) == nil {
		return nil
	}
	err := json.Unmarshal(data, &y.reason)
	y.yanked = y.reason != "" // as pip reads it; in HTML, an empty reason is still a yank
	return err
}

// metadataOffer says that a file's metadata is served apart. In JSON it is a
// boolean or the metadata's hashes.
type metadataOffer struct {
	offered bool
	hashes  map[string]string
}

func (m *metadataOffer) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &m.offered) != nil {
		m.offered = json.Unmarshal(data, &m.hashes) == nil
	}
	return nil // an offer that cannot be read only costs a download
}

func readJSONPage(body []byte) (page, error) {
	var parsed jsonPage
	if err := json.Unmarshal(body, &parsed); err != nil {
		return page{}, fmt.Errorf("the index's page is not valid: %w", err)
	}
	listed := page{apiVersion: parsed.Meta.Version, status: parsed.Project.Status, statusReason: parsed.Project.Reason}
	for _, entry := range parsed.Files {
		file := File{
			Filename: entry.Filename, address: entry.URL, Hashes: map[string]string{},
			Yanked: entry.Yanked.yanked, YankedReason: entry.Yanked.reason, HasProvenance: entry.Provenance != "",
			RequiresPython: entry.Python, Size: entry.Size, metadata: entry.Metadata,
		}
		for algorithm, digest := range entry.Hashes {
			file.addHash(algorithm, digest)
		}
		file.Uploaded, _ = time.Parse(time.RFC3339, entry.Uploaded) // optional
		listed.files = append(listed.files, file)
	}
	return listed, listed.check()
}

func readHTMLPage(body []byte) (page, error) {
	var listed page
	tokens := html.NewTokenizer(bytes.NewReader(body))
	for tokens.Next() != html.ErrorToken {
		tag := tokens.Token()
		attributes := map[string]string{}
		for _, attribute := range tag.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		switch {
		case tag.Data == "meta" && attributes["name"] == "pypi:project-status":
			listed.status = attributes["content"]
		case tag.Data == "meta" && attributes["name"] == "pypi:project-status-reason":
			listed.statusReason = attributes["content"]
		case tag.Data == "meta" && attributes["name"] == "pypi:repository-version":
			listed.apiVersion = attributes["content"]
		case tag.Data == "base" && listed.base == "":
			listed.base = attributes["href"]
		case tag.Data == "a":
			if link, err := url.Parse(strings.TrimSpace(attributes["href"])); err == nil && link.Path != "" {
				listed.files = append(listed.files, linkedFile(link, attributes))
			}
		}
	}
	return listed, listed.check()
}

// linkedFile takes the file's name from the link, as pip does, not from its text.
func linkedFile(link *url.URL, attributes map[string]string) File {
	file := File{
		Filename: path.Base(link.Path), address: link.String(), Hashes: map[string]string{},
		HasProvenance: attributes["data-provenance"] != "", RequiresPython: attributes["data-requires-python"],
	}
	if offer := cmp.Or(attributes["data-core-metadata"], attributes["data-dist-info-metadata"]); offer != "" && offer != "false" {
		algorithm, digest, _ := strings.Cut(offer, "=") // or it is "true", which is no algorithm
		file.metadata = metadataOffer{offered: true, hashes: map[string]string{algorithm: digest}}
	}
	file.YankedReason, file.Yanked = attributes["data-yanked"]
	if algorithm, digest, found := strings.Cut(link.Fragment, "="); found {
		file.addHash(algorithm, digest)
	}
	return file
}

func (f *File) addHash(algorithm, digest string) {
	if digest != "" {
		f.Hashes[strings.ToLower(algorithm)] = strings.ToLower(digest)
	}
}
