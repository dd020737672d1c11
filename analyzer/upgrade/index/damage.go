package index

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"strings"
)

var (
	errWebPage  = errors.New("it sent a web page in place of the file")
	errCutShort = errors.New("it sent only part of the file")
	errUnsteady = errors.New("it sends different bytes each time")
)

// findDamage says what is wrong with a download that went wrong on its way, as
// through a proxy that wants a sign-in, or that drops a reply with no stated length.
// It returns nil for anything else, however odd: judging that is for the rules.
func findDamage(content *io.SectionReader) error {
	start := make([]byte, min(content.Size(), 512))
	if _, err := content.ReadAt(start, 0); err != nil || len(start) == 0 {
		return errCutShort
	}
	kind := http.DetectContentType(bytes.TrimPrefix(start, []byte("\ufeff")))
	switch {
	case strings.HasPrefix(kind, "text/html"), strings.HasPrefix(kind, "text/xml"):
		return errWebPage
	case kind == "application/zip":
		// A zip's directory is at its end.
		if _, err := zip.NewReader(content, content.Size()); errors.Is(err, zip.ErrFormat) {
			return errCutShort
		}
	case kind == "application/x-gzip":
		const maxInflated = 1 << 30
		inflated, err := gzip.NewReader(io.NewSectionReader(content, 0, content.Size()))
		if err == nil {
			_, err = io.Copy(io.Discard, io.LimitReader(inflated, maxInflated))
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return errCutShort
		}
	}
	return nil
}
