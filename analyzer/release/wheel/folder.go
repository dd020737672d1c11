package wheel

import (
	"bytes"
	"maps"
	"slices"
)

// FromSource makes a release of a project's files, by their paths below its
// folder. They are kept, not copied. A folder has no METADATA, so the caller
// says what the project's settings do; package folder works that out.
func FromSource(folderName string, files map[string][]byte, metadata Metadata) (*Release, error) {
	r := &Release{Filename: folderName, Format: Folder, Metadata: metadata}
	for i, name := range slices.Sorted(maps.Keys(files)) {
		content := files[name]
		if err := r.admit(i, name, uint64(len(content)), maxArchiveSize); err != nil {
			return nil, err
		}
		r.Files = append(r.Files, &File{Name: name, Size: int64(len(content)), content: plain(content)})
	}
	if err := r.layOut(); err != nil {
		return nil, err
	}
	return r, nil
}

// plain is a file's content as it is.
type plain []byte

func (p plain) inflate(dst []byte) error {
	copy(dst, p)
	return nil
}

func (p plain) equal(other content) bool {
	o, ok := other.(plain)
	return ok && bytes.Equal(p, o)
}
