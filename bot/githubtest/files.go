package githubtest

import (
	"os"
	"path/filepath"
	"strings"
)

// Files maps paths to their new content, or to Deleted, a Symlink, an
// Executable or a Submodule.
type Files map[string]string

// Deleted removes a file.
const Deleted = special + "deleted "

// special starts a value of Files that is not plain content. A git mode follows.
const special = "\x00githubtest:"

const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
	modeFolder     = "040000"
)

// Symlink is a symbolic link to target.
func Symlink(target string) string { return special + modeLink + " " + target }

// Executable is a file with its executable bit set.
func Executable(content string) string { return special + modeExecutable + " " + content }

// Submodule is a submodule at some commit.
func Submodule() string { return special + modeSubmodule + " " }

// SubmoduleAt is a submodule at a commit of another repository.
func SubmoduleAt(sha string) string { return Submodule() + sha }

func modeAndContent(value string) (mode, content string) {
	rest, ok := strings.CutPrefix(value, special)
	if !ok {
		return modeFile, value
	}
	mode, content, _ = strings.Cut(rest, " ")
	return mode, content
}

// WriteInto makes the same changes in a folder, to compare the stand-in with
// real git. A submodule becomes an empty folder, as in a plain clone.
func (f Files) WriteInto(dir string) error {
	for name, value := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		var err error
		switch mode, content := modeAndContent(value); mode {
		case modeFile:
			err = os.WriteFile(path, []byte(content), 0o600)
		case modeExecutable:
			err = os.WriteFile(path, []byte(content), 0o700)
		case modeLink:
			err = os.Symlink(content, path)
		case modeSubmodule:
			err = os.Mkdir(path, 0o700)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
