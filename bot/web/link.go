package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// subject is all that a link names. With it any replica can fetch and compare
// the same two files again, so nothing about a link is stored.
type subject struct {
	name string
	// oldFile is nil for a provider that was added.
	oldFile, newFile *report.Artifact
}

// upgrade is the subject as the analyzer wants it named.
func (of subject) upgrade() *report.Upgrade {
	return &report.Upgrade{Package: of.name, OldFile: of.oldFile, NewFile: of.newFile}
}

func (of subject) hasSdist() bool {
	isSdist := func(file *report.Artifact) bool { return file != nil && !strings.HasSuffix(file.Filename, ".whl") }
	return isSdist(of.oldFile) || isSdist(of.newFile)
}

// signer turns a subject into a token that only the holder of its key can make.
type signer struct{ key []byte }

// newSigner derives a key of its own from secret, which also signs other things.
func newSigner(secret []byte) signer {
	return signer{mac(secret, "wheelwatch diff page links, version 1")}
}

func mac(key []byte, message string) []byte {
	hash := hmac.New(sha256.New, key)
	hash.Write([]byte(message))
	return hash.Sum(nil)
}

// signatureBytes gives 128 bits, and keeps the links in a comment short.
const signatureBytes = 16

func (s signer) signature(payload string) string {
	return base64.RawURLEncoding.EncodeToString(mac(s.key, payload)[:signatureBytes])
}

// payload is the subject as it stands in a link.
func (of subject) payload() string {
	fields := []string{of.name, of.newFile.Filename, of.newFile.SHA256, of.newFile.Index}
	if of.oldFile != nil {
		fields = append(fields, of.oldFile.Filename, of.oldFile.SHA256, of.oldFile.Index)
	}
	encoded, _ := json.Marshal(fields) // strings always encode
	return base64.RawURLEncoding.EncodeToString(encoded)
}

func (s signer) sign(of subject) string {
	payload := of.payload()
	return payload + "." + s.signature(payload)
}

// verify decodes nothing until the signature has matched.
func (s signer) verify(token string) (subject, bool) {
	payload, signature, _ := strings.Cut(token, ".")
	if !hmac.Equal([]byte(signature), []byte(s.signature(payload))) {
		return subject{}, false
	}
	var fields []string
	encoded, err := base64.RawURLEncoding.DecodeString(payload)
	if err != nil || json.Unmarshal(encoded, &fields) != nil || (len(fields) != 4 && len(fields) != 7) {
		return subject{}, false
	}
	of := subject{name: fields[0], newFile: &report.Artifact{Filename: fields[1], SHA256: fields[2], Index: fields[3]}}
	if len(fields) == 7 {
		of.oldFile = &report.Artifact{Filename: fields[4], SHA256: fields[5], Index: fields[6]}
	}
	return of, true
}
