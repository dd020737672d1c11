package analyzer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// applyLocks narrows each release to the files that its hashes let an installer
// take, and reports the new side's hashes that fit no file.
func (e *examination) applyLocks(ctx context.Context, oldFiles, newFiles []index.File) (oldAllowed, newAllowed []index.File, err error) {
	newAllowed, strays, err := e.allowedBy(ctx, e.move.New.Hashes, newFiles)
	if err != nil {
		return nil, nil, err
	}
	var replaced []manifest.Hash
	if e.upgrade.Kind == report.Relocked {
		replaced = replacements(withFilenames(e.move.Old.Hashes, oldFiles), withFilenames(e.move.New.Hashes, newFiles))
	}
	for _, hash := range replaced {
		e.find(rules.LockHashChanged(cmp.Or(hash.Filename, e.move.Package), spell(hash)))
	}
	for _, hash := range strays {
		if !hasDigest(replaced, hash) {
			e.judgeStray(hash, newFiles, newAllowed)
		}
	}
	if len(oldFiles) > 0 {
		if oldAllowed, _, err = e.allowedBy(ctx, e.move.Old.Hashes, oldFiles); err != nil {
			return nil, nil, err
		}
	}
	// With no hashes, or none that fit, the index's own files are what there is to compare.
	if len(oldAllowed) == 0 {
		oldAllowed = oldFiles
	}
	if len(newAllowed) == 0 {
		newAllowed = newFiles
	}
	return oldAllowed, newAllowed, nil
}

// allowedBy returns the files that have one of the hashes, and the hashes that no file has.
func (e *examination) allowedBy(ctx context.Context, hashes []manifest.Hash, files []index.File) (allowed []index.File, strays []manifest.Hash, err error) {
	hashes = withoutRedundant(hashes)
	strays = slices.Clone(hashes)
	for _, file := range files {
		isAllowed := false
		for _, hash := range hashes {
			if hash.Filename != "" && !strings.EqualFold(hash.Filename, file.Filename) {
				continue
			}
			digest, err := e.digest(ctx, file, hash.Algorithm)
			if err != nil {
				return nil, nil, err
			}
			if digest == hash.Digest {
				isAllowed = true
				strays = slices.DeleteFunc(strays, func(stray manifest.Hash) bool { return stray == hash })
			}
		}
		if isAllowed {
			allowed = append(allowed, file)
		}
	}
	return allowed, strays, nil
}

// withoutRedundant drops a hash of an unknown kind if its file also has a known one.
func withoutRedundant(hashes []manifest.Hash) []manifest.Hash {
	checkable := map[string]bool{}
	for _, hash := range hashes {
		checkable[hash.Filename] = checkable[hash.Filename] || hash.Filename != "" && index.CanDigest(hash.Algorithm)
	}
	return slices.DeleteFunc(slices.Clone(hashes), func(hash manifest.Hash) bool {
		return checkable[hash.Filename] && !index.CanDigest(hash.Algorithm)
	})
}

// digest takes the index's word where it can, since every download is checked against that.
func (e *examination) digest(ctx context.Context, file index.File, algorithm string) (string, error) {
	if listed := file.Hashes[algorithm]; listed != "" {
		return listed, nil
	}
	if !index.CanDigest(algorithm) {
		return "", fmt.Errorf("the lock has a hash of the unknown kind %q", algorithm)
	}
	if err := e.fetch(ctx, file); err != nil {
		return "", err
	}
	if algorithm == "sha256" {
		return e.downloaded(file).SHA256, nil
	}
	return index.Digest(e.downloaded(file).Path, algorithm)
}

// judgeStray tells a wrong hash from one for a file that this index merely
// lacks, as a mirror may.
func (e *examination) judgeStray(hash manifest.Hash, listed, allowed []index.File) {
	relocked := e.upgrade.Kind == report.Relocked
	if relocked && hasDigest(e.move.Old.Hashes, hash) {
		return // not this change's doing
	}
	gained := relocked && len(e.move.Old.Hashes) > 0 && !e.move.FormatChanged
	isListed := slices.ContainsFunc(listed, func(file index.File) bool { return strings.EqualFold(file.Filename, hash.Filename) })
	switch {
	case isListed, hash.Filename == "" && (gained || len(allowed) < len(listed)):
		e.find(rules.LockHashMismatch(cmp.Or(hash.Filename, e.move.Package), spell(hash)))
	case hash.Filename == "":
		// Every file that the index can serve is accounted for.
	case gained || strings.HasSuffix(hash.Filename, ".whl") || len(allowed) == 0 || !allowed[0].IsPure():
		e.fail(notListedYet{fmt.Errorf("the lock allows %s, which the index does not list", hash.Filename)})
	}
}

// withFilenames names the file of each hash that the index lists, so that a
// hash of another file is not taken for a changed one.
func withFilenames(hashes []manifest.Hash, files []index.File) []manifest.Hash {
	named := slices.Clone(hashes)
	for i, hash := range named {
		if at := slices.IndexFunc(files, func(file index.File) bool { return file.Hashes[hash.Algorithm] == hash.Digest }); at >= 0 {
			named[i].Filename = files[at].Filename
		}
	}
	return named
}

// replacements returns the new hashes that take the place of an old one.
func replacements(old, next []manifest.Hash) []manifest.Hash {
	return slices.DeleteFunc(slices.Clone(next), func(gained manifest.Hash) bool {
		return hasDigest(old, gained) || !slices.ContainsFunc(old, func(lost manifest.Hash) bool {
			mayBeSameFile := lost.Filename == "" || gained.Filename == "" || strings.EqualFold(lost.Filename, gained.Filename)
			return mayBeSameFile && lost.Algorithm == gained.Algorithm && !hasDigest(next, lost)
		})
	})
}

func hasDigest(hashes []manifest.Hash, wanted manifest.Hash) bool {
	return slices.ContainsFunc(hashes, func(hash manifest.Hash) bool { return hash.Digest == wanted.Digest })
}

func spell(hash manifest.Hash) string { return hash.Algorithm + ":" + hash.Digest }
