package upgrade

import (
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
// take, and notes the new side's hashes that fit no file.
func (r *resolution) applyLocks(ctx context.Context, oldFiles, newFiles []index.File) (oldAllowed, newAllowed []index.File, err error) {
	newAllowed, unmatched, err := r.allowedBy(ctx, r.move.New, newFiles)
	if err != nil {
		return nil, nil, err
	}
	r.noteUnhashed(newFiles)
	var replaced []manifest.Hash
	if r.Kind == report.Relocked {
		replaced = replacements(withFilenames(r.move.Old.Hashes, oldFiles), withFilenames(r.move.New.Hashes, newFiles))
	}
	for _, hash := range replaced {
		r.Facts.Lock.Changed = append(r.Facts.Lock.Changed, lockedHash(hash))
	}
	for _, hash := range unmatched {
		if !hasDigest(replaced, hash) {
			r.explainUnmatched(hash, newFiles, newAllowed)
		}
	}
	if len(oldFiles) > 0 {
		if oldAllowed, _, err = r.allowedBy(ctx, r.move.Old, oldFiles); err != nil {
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

// noteUnhashed notes the files that the head's lock takes on trust. An installer
// fetches a locked file from the lock's address, whatever the index lists, and
// without a hash nothing ties that to the file which is compared here.
func (r *resolution) noteUnhashed(listed []index.File) {
	var base manifest.Requirement
	if r.move.Old != nil {
		base = *r.move.Old
	}
	for _, file := range r.move.New.Unhashed {
		locked := rules.LockedFile{Filename: file.Filename, Address: file.Address}
		switch {
		case slices.Contains(base.Unhashed, file): // not this proposal's doing
		case !slices.ContainsFunc(listed, func(other index.File) bool { return other.IsAt(file.Address) }):
			r.Facts.Lock.Unlisted = append(r.Facts.Lock.Unlisted, locked)
		case slices.ContainsFunc(base.Hashes, func(hash manifest.Hash) bool { return strings.EqualFold(hash.Filename, file.Filename) }):
			r.Facts.Lock.Lost = append(r.Facts.Lock.Lost, locked)
		}
	}
}

// allowedBy returns the files that a requirement's hashes and addresses allow, and
// the hashes that no file has.
func (r *resolution) allowedBy(ctx context.Context, requirement *manifest.Requirement, files []index.File) (allowed []index.File, unmatched []manifest.Hash, err error) {
	hashes := withoutRedundant(requirement.Hashes)
	unmatched = slices.Clone(hashes)
	for _, file := range files {
		isAllowed := slices.ContainsFunc(requirement.Unhashed, func(locked manifest.LockedFile) bool { return strings.EqualFold(locked.Filename, file.Filename) })
		for _, hash := range hashes {
			if hash.Filename != "" && !strings.EqualFold(hash.Filename, file.Filename) {
				continue
			}
			digest, err := r.digest(ctx, file, hash.Algorithm)
			if err != nil {
				return nil, nil, err
			}
			if digest == hash.Digest {
				isAllowed = true
				unmatched = slices.DeleteFunc(unmatched, func(other manifest.Hash) bool { return other == hash })
			}
		}
		if isAllowed {
			allowed = append(allowed, file)
		}
	}
	return allowed, unmatched, nil
}

// withoutRedundant drops a hash of an unknown kind if its file also has a known one.
func withoutRedundant(hashes []manifest.Hash) []manifest.Hash {
	checkable := map[string]bool{}
	for _, hash := range hashes {
		if hash.Filename != "" && index.CanDigest(hash.Algorithm) {
			checkable[hash.Filename] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(hashes), func(hash manifest.Hash) bool {
		return checkable[hash.Filename] && !index.CanDigest(hash.Algorithm)
	})
}

// digest takes the index's word where it can, since every download is checked against that.
func (r *resolution) digest(ctx context.Context, file index.File, algorithm string) (string, error) {
	if listed := file.Hashes[algorithm]; listed != "" {
		return listed, nil
	}
	if !index.CanDigest(algorithm) {
		return "", fmt.Errorf("the lock has a hash of the unknown kind %q", algorithm)
	}
	if err := r.download(ctx, file); err != nil {
		return "", err
	}
	if algorithm == "sha256" {
		return r.downloaded(file).SHA256, nil
	}
	return index.Digest(r.downloaded(file).Path, algorithm)
}

// explainUnmatched tells a wrong hash from one for a file that this index merely
// lacks, as a mirror that keeps only wheels lacks the sdist. listed holds the
// release's files, and allowed those that another of the hashes fits.
func (r *resolution) explainUnmatched(hash manifest.Hash, listed, allowed []index.File) {
	relocked := r.Kind == report.Relocked
	if relocked && hasDigest(r.move.Old.Hashes, hash) {
		return // the base has it too
	}
	// The version and the tool are the same, and yet the lock has one hash more.
	isExtraHash := relocked && len(r.move.Old.Hashes) > 0 && !r.move.FormatChanged

	if hash.Filename == "" {
		// "--hash=sha256:…" names no file. While every listed file has its hash, one
		// more can only be for a file that this index does not serve.
		if isExtraHash || len(allowed) < len(listed) {
			r.Facts.Lock.Mismatched = append(r.Facts.Lock.Mismatched, lockedHash(hash))
		}
		return
	}
	if slices.ContainsFunc(listed, func(file index.File) bool { return strings.EqualFold(file.Filename, hash.Filename) }) {
		r.Facts.Lock.Mismatched = append(r.Facts.Lock.Mismatched, lockedHash(hash))
		return
	}
	// No installer takes an sdist while there is a wheel that fits everywhere.
	isUnusedSdist := !strings.HasSuffix(hash.Filename, ".whl") && len(allowed) > 0 && allowed[0].IsPure()
	if isExtraHash || !isUnusedSdist {
		r.addProblem(notListedYet{fmt.Errorf("the lock allows %s, which the index does not list", hash.Filename)})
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

// replacements returns the head's hashes that take the place of one of the base's.
func replacements(base, head []manifest.Hash) []manifest.Hash {
	var replacing []manifest.Hash
	for _, gained := range head {
		isReplacedBy := func(lost manifest.Hash) bool {
			mayBeSameFile := lost.Filename == "" || gained.Filename == "" || strings.EqualFold(lost.Filename, gained.Filename)
			return mayBeSameFile && lost.Algorithm == gained.Algorithm && !hasDigest(head, lost)
		}
		if !hasDigest(base, gained) && slices.ContainsFunc(base, isReplacedBy) {
			replacing = append(replacing, gained)
		}
	}
	return replacing
}

func hasDigest(hashes []manifest.Hash, wanted manifest.Hash) bool {
	return slices.ContainsFunc(hashes, func(hash manifest.Hash) bool { return hash.Digest == wanted.Digest })
}

func lockedHash(hash manifest.Hash) rules.LockedHash {
	return rules.LockedHash{Filename: hash.Filename, Algorithm: hash.Algorithm, Digest: hash.Digest}
}
