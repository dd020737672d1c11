package rules

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var (
	ambiguousArchive = Rule{
		ID: "ambiguous-archive", Level: report.Critical,
		Explanation: "The archive can be read in more than one way, or writes where it should not, so an installer may get other files than the ones compared here. Build tools do not make such archives.",
		Advice:      "Do not install it. Tell the publisher and the index.",
	}
	recordMismatch = Rule{
		ID: "record-mismatch", Level: report.Critical,
		Explanation: "A file does not have the hash that the wheel's own RECORD gives it, so it was changed or added after the wheel was built. Installers do not check this.",
		Advice:      "Read the file's diff, and compare it with the provider's repository at the release's tag.",
	}
)

func (c *contents) checkAmbiguities() {
	if len(c.changed) == 0 && c.old != nil && slices.Equal(c.old.Ambiguities, c.next.Ambiguities) {
		return // a release against itself
	}
	for _, ambiguity := range c.next.Ambiguities {
		c.add(ambiguousArchive, cmp.Or(ambiguity.Name, c.next.Filename), ambiguity.Reason, report.Origin{})
	}
}

// checkRecord verifies each file whose content or whose row is new.
func (c *contents) checkRecord() {
	if c.next.Format != wheel.Wheel {
		return
	}
	record := c.next.Info("RECORD")
	if record == nil {
		if c.old == nil || c.old.Format != wheel.Wheel || c.old.Info("RECORD") != nil {
			c.add(recordMismatch, c.next.Filename, "has no RECORD", report.Origin{})
		}
		return
	}
	hashes := c.recordedHashes(c.next)
	verify := func(file *wheel.File, known []byte) {
		// RECORD cannot hold its own hash, nor those of its signatures.
		if file.Area == wheel.Info && strings.TrimSuffix(strings.TrimSuffix(file.Name, ".jws"), ".p7s") == record.Name {
			return
		}
		if problem := c.recordProblem(file, hashes[file], known); problem != "" {
			c.addForFile(recordMismatch, file, problem)
		}
	}
	for i := range c.changed {
		if file := &c.changed[i]; file.New != nil {
			verify(file.New, file.NewSHA256[:])
		}
	}
	oldHashes := c.recordedHashes(c.old)
	for _, pair := range c.unchanged {
		if c.old.Format != wheel.Wheel || hashes[pair.New] != oldHashes[pair.Old] {
			verify(pair.New, nil)
		}
	}
}

// recordedHashes returns each listed file's "algorithm=digest".
func (c *contents) recordedHashes(release *wheel.Release) map[*wheel.File]string {
	if release == nil {
		return nil
	}
	byName := make(map[string]*wheel.File, len(release.Files))
	for _, file := range release.Files {
		byName[file.Name] = file
	}
	hashes := make(map[*wheel.File]string, len(release.Files))
	for line := range bytes.Lines(c.read(release.Info("RECORD"))) {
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

// recordProblem checks a file against its row. sum is its SHA-256, if that is known.
func (c *contents) recordProblem(file *wheel.File, recorded string, sum []byte) string {
	algorithm, digest, _ := strings.Cut(recorded, "=")
	switch {
	case recorded == "":
		return "has no hash in the wheel's RECORD"
	case algorithm == "sha256" && sum != nil:
	case algorithm == "sha256":
		sum = new(sha256.Sum256(c.read(file)))[:]
	case algorithm == "sha384":
		sum = new(sha512.Sum384(c.read(file)))[:]
	case algorithm == "sha512":
		sum = new(sha512.Sum512(c.read(file)))[:]
	default:
		return "has a weak or unknown kind of hash in the wheel's RECORD"
	}
	// Some build tools pad the digest, or write it in hexadecimal.
	if strings.TrimRight(digest, "=") != base64.RawURLEncoding.EncodeToString(sum) && digest != hex.EncodeToString(sum) {
		return "does not have the hash that the wheel's RECORD gives it"
	}
	return ""
}
