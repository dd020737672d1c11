package audit

import (
	"bytes"
	"cmp"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

func (a *auditor) findAmbiguities() {
	if len(a.changed) == 0 && a.old != nil && slices.Equal(a.old.Ambiguities, a.new.Ambiguities) {
		return // a release against itself
	}
	for _, ambiguity := range a.new.Ambiguities {
		a.found.Ambiguities = append(a.found.Ambiguities, rules.Ambiguity{
			Name: cmp.Or(ambiguity.Name, a.new.Filename),
			Kind: string(ambiguity.Kind), Detail: ambiguity.Detail, Reason: ambiguity.Reason(),
		})
	}
}

// verifyRecord checks each file whose content or whose row in RECORD is new.
func (a *auditor) verifyRecord() {
	if a.new.Format != wheel.Wheel {
		return
	}
	oldIsWheel := a.old != nil && a.old.Format == wheel.Wheel
	record := a.new.Info("RECORD")
	if record == nil {
		if !oldIsWheel || a.old.Info("RECORD") != nil {
			a.found.RecordFaults = []rules.RecordFault{{Kind: rules.NoRecord, Path: a.new.Filename}}
		}
		return
	}
	oldHashes, newHashes := a.recordedHashes(a.old), a.recordedHashes(a.new)
	verify := func(file *wheel.File) {
		// RECORD cannot hold its own hash, nor those of its signatures.
		if file.Area == wheel.Info && strings.TrimSuffix(strings.TrimSuffix(file.Name, ".jws"), ".p7s") == record.Name {
			return
		}
		if fault := a.recordFault(file, newHashes[file]); fault != "" {
			a.found.RecordFaults = append(a.found.RecordFaults, rules.RecordFault{Kind: fault, Path: file.Path, Content: a.digest(file)})
		}
	}
	for _, file := range a.changed {
		if file.New != nil {
			verify(file.New)
		}
	}
	for _, pair := range a.unchanged {
		if !oldIsWheel || newHashes[pair.New] != oldHashes[pair.Old] {
			verify(pair.New)
		}
	}
}

// recordedHashes returns each listed file's "algorithm=digest".
func (a *auditor) recordedHashes(release *wheel.Release) map[*wheel.File]string {
	if release == nil {
		return nil
	}
	byName := make(map[string]*wheel.File, len(release.Files))
	for _, file := range release.Files {
		byName[file.Name] = file
	}
	hashes := make(map[*wheel.File]string, len(release.Files))
	for line := range bytes.Lines(a.read(release.Info("RECORD"))) {
		if name, hash := recordRow(line); byName[name] != nil {
			hashes[byName[name]] = hash
		}
	}
	return hashes
}

// recordRow reads "name,hash,size". Only the name can need quoting.
func recordRow(line []byte) (name, hash string) {
	sizeAt := bytes.LastIndexByte(line, ',')
	hashAt := bytes.LastIndexByte(line[:max(sizeAt, 0)], ',')
	if hashAt < 0 {
		return "", ""
	}
	name = string(line[:hashAt])
	if len(name) >= 2 && name[0] == '"' {
		name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/")), strings.Trim(string(line[hashAt+1:sizeAt]), `"`)
}

// recordFault checks a file against its row, and returns "" if they agree.
func (a *auditor) recordFault(file *wheel.File, recorded string) rules.RecordFaultKind {
	if recorded == "" {
		return rules.NoHash
	}
	algorithm, digest, _ := strings.Cut(recorded, "=")
	var sum []byte
	switch algorithm {
	case "sha256":
		sum = new(a.digest(file))[:]
	case "sha384":
		sum = new(sha512.Sum384(a.read(file)))[:]
	case "sha512":
		sum = new(sha512.Sum512(a.read(file)))[:]
	default:
		return rules.WeakHash
	}
	// Some build tools pad the digest, or write it in hexadecimal.
	if strings.TrimRight(digest, "=") != base64.RawURLEncoding.EncodeToString(sum) && digest != hex.EncodeToString(sum) {
		return rules.WrongHash
	}
	return ""
}
