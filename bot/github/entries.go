package github

import (
	"bytes"
	"context"
	"encoding/gob"

	"github.com/wheelwatch/wheelwatch/analyzer"
)

// entry is a file, a link, a submodule or a folder of a git tree.
type entry struct {
	Path, Mode, SHA string
	Size            int64
}

const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
	modeFolder     = "040000"
)

// memory is what a listed file takes, here and in the analyzer's views of it.
func (e entry) memory() int64 { return 400 + int64(len(e.Path)) }

// entriesPerBatch keeps the listings of most repositories out of the spool.
const entriesPerBatch = 2000

// arrivingEntries is a listing that is being downloaded. Its size is not known
// until its end, and a download cannot stop to wait for memory. So all but the
// last batch of it goes to the spool, and comes back once it is charged for.
type arrivingEntries struct {
	writer  spoolWriter
	spooled [][]chunk
	batch   []entry
	count   int
	memory  int64
}

func (s *spool) newEntries() *arrivingEntries { return &arrivingEntries{writer: spoolWriter{spool: s}} }

func (a *arrivingEntries) add(e entry) error {
	if a.count++; a.count > maxEntries {
		return errTooManyFiles
	}
	a.memory += e.memory()
	if a.batch = append(a.batch, e); len(a.batch) < entriesPerBatch {
		return nil
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(a.batch); err != nil {
		return err
	}
	chunks, err := a.writer.write(&encoded, int64(encoded.Len()))
	a.spooled, a.batch = append(a.spooled, chunks), a.batch[:0]
	return err
}

// hold waits until the review may keep the entries, and returns them in their order.
func (a *arrivingEntries) hold(ctx context.Context) ([]entry, error) {
	if err := analyzer.HoldMemory(ctx, a.memory); err != nil {
		return nil, err
	}
	entries := make([]entry, 0, a.count)
	for _, chunks := range a.spooled {
		encoded, err := a.writer.read(chunks, chunkSize)
		if err != nil {
			return nil, err
		}
		var batch []entry
		if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&batch); err != nil {
			return nil, diskFailure(err)
		}
		entries = append(entries, batch...)
	}
	return append(entries, a.batch...), nil
}
