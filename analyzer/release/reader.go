package release

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/audit"
	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/cosmetic"
	"github.com/wheelwatch/wheelwatch/analyzer/release/docstring"
	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// changedFile is what is kept of a changed file once its bytes and trees are gone.
type changedFile struct {
	audit.ChangedFile
	listed         report.File
	classification cosmetic.Classification
	docstrings     []docstring.Difference
	problems       []report.Problem
}

// reader inflates and parses each changed file once, and shows it to everything
// that needs it. Its memory is reused for the next file.
type reader struct {
	old, new side
	// dense counts, for all readers, the statements past the usual number.
	dense *atomic.Int64
}

// The API models keep something of most statements, so only files about as sparse
// as generated code keep memory in proportion to the releases' size.
const (
	bytesPerStatement  = 64
	maxDenseStatements = 250_000
)

// side is the old or the new half of a reader, with the file that it is on.
type side struct {
	api     *sdk.API
	version string
	parser  syntax.Parser
	source  []byte
	// module is nil unless the file is Python, and parses.
	module *syntax.Module
}

// isOversizedFor reports whether the reader holds far more memory than a pair
// needs. A few files are many times the size of the rest, and the memory that
// they took is better used for the API models.
func (r *reader) isOversizedFor(pair wheel.Pair) bool {
	const smallBuffer, slack = 1 << 20, 4
	held := int64(cap(r.new.source))
	return held > smallBuffer && held > slack*sizeOf(pair)
}

// read returns nil for a pair with the same content.
func (r *reader) read(pair wheel.Pair) (*changedFile, error) {
	modeChanged := pair.Old != nil && pair.New != nil && pair.Old.Executable != pair.New.Executable
	if !modeChanged && pair.Identical() {
		return nil, nil
	}
	var oldErr, newErr error
	r.old.source, oldErr = pair.Old.Read(r.old.source)
	r.new.source, newErr = pair.New.Read(r.new.source)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	if !modeChanged && pair.Old != nil && pair.New != nil && bytes.Equal(r.old.source, r.new.source) {
		return nil, nil
	}

	changed := &changedFile{
		ChangedFile: audit.ChangedFile{Pair: pair, NewSHA256: sha256.Sum256(r.new.source)},
		listed:      listedFile(pair, linediff.Count(r.old.source, r.new.source)),
	}
	oldErr, newErr = r.old.parse(pair.Old), r.new.parse(pair.New)
	if r.dense.Add(r.old.denseStatements()+r.new.denseStatements()) > maxDenseStatements {
		return nil, fmt.Errorf("%w: the changed files have over %d statements more than is usual for their size", wheel.ErrTooLarge, maxDenseStatements)
	}
	changed.OldScan = r.old.share(pair.Old, oldErr, changed)
	changed.NewScan = r.new.share(pair.New, newErr, changed)
	changed.classification = cosmetic.Classify(r.old.toClassify(pair.Old), r.new.toClassify(pair.New))
	if newErr == nil {
		changed.docstrings = docstring.Diff(pair.Path(), r.old.module, r.new.module)
	}
	return changed, nil
}

func (s *side) denseStatements() int64 {
	if s.module == nil {
		return 0
	}
	return int64(max(s.module.Statements-len(s.source)/bytesPerStatement, 0))
}

func (s *side) toClassify(file *wheel.File) cosmetic.Side {
	return cosmetic.Side{File: file, Version: s.version, Source: s.source, Tree: s.module}
}

func isPython(file *wheel.File) bool { return file != nil && strings.HasSuffix(file.Path, ".py") }

func (s *side) parse(file *wheel.File) (err error) {
	if s.module = nil; isPython(file) {
		s.module, err = s.parser.Parse(file.Path, s.source)
	}
	return err
}

// share shows the outcome of parse to the API model and to the scan for calls.
func (s *side) share(file *wheel.File, err error, changed *changedFile) callscan.Facts {
	if !isPython(file) {
		return callscan.Facts{}
	}
	if errors.Is(err, syntax.ErrLimit) || errors.Is(err, syntax.ErrEncoding) {
		changed.problems = []report.Problem{{Message: "a file of the release could not be read: " + err.Error()}}
	}
	s.api.Provide(file.Path, s.module, err)
	return callscan.Scan(s.source, s.module)
}

func listedFile(pair wheel.Pair, stat linediff.Stat) report.File {
	file := report.File{
		Path: pair.Path(), Status: report.FileChanged,
		Added: stat.Added, Removed: stat.Removed, Binary: stat.Binary, Approximate: stat.Approximate,
	}
	switch {
	case pair.Old == nil:
		file.Status = report.FileAdded
	case pair.New == nil:
		file.Status = report.FileRemoved
	case pair.Old.Path != pair.New.Path:
		file.OldPath = pair.Old.Path
	}
	return file
}
