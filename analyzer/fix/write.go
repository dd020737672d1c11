package fix

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// ErrChanged says that a file is no longer what its edits were made for.
var ErrChanged = errors.New("it has changed since it was read; run the command again")

// Write saves edited files below a folder. Each is written beside its place and then
// renamed, so it is whole or as it was. None is renamed until all are written, since
// the edits of one file may need those of another.
func Write(folder string, files []report.EditedFile) error {
	// Through a Root, no link leads out of the folder.
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()

	targets, drafts := make([]string, len(files)), make([]string, len(files))
	for i, file := range files {
		if targets[i], err = realPath(folder, file.Path); err == nil {
			drafts[i] = filepath.Join(filepath.Dir(targets[i]), ".wheelwatch-"+rand.Text())
			defer root.Remove(drafts[i]) //nolint:errcheck // once it is renamed, there is nothing to remove
			err = writeDraft(root, drafts[i], targets[i], file.Edited)
		}
		if err != nil {
			return fmt.Errorf("nothing was written, because of %s: %w", file.Path, err)
		}
	}
	for i, file := range files {
		if current, err := root.ReadFile(targets[i]); err != nil || !bytes.Equal(current, file.Original) {
			return fmt.Errorf("nothing was written, because of %s: %w", file.Path, errors.Join(err, ErrChanged))
		}
	}
	for i, file := range files {
		if err := root.Rename(drafts[i], targets[i]); err != nil {
			return fmt.Errorf("%s and the %d files after it were not written: %w", file.Path, len(files)-i-1, err)
		}
	}
	return nil
}

// realPath follows links, so that the file is replaced and a link to it stays a link.
func realPath(folder, path string) (string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	if folder, err = filepath.EvalSymlinks(folder); err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(folder, path))
	if err != nil {
		return "", err
	}
	if target, err = filepath.Rel(folder, target); err != nil || !filepath.IsLocal(target) {
		return "", errors.New("it leads out of the folder")
	}
	return target, nil
}

func writeDraft(root *os.Root, draft, target string, data []byte) error {
	info, err := root.Stat(target)
	if err != nil {
		return err
	}
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	// This matters when root mends a user's checkout, as in a container. Nobody else may give a file away.
	if owner, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(owner.Uid), int(owner.Gid))
	}
	return errors.Join(err, file.Chmod(info.Mode()&(fs.ModePerm|fs.ModeSetuid|fs.ModeSetgid|fs.ModeSticky)), file.Sync(), file.Close())
}
