package program

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// maxLookahead bounds the source that is parsed and not yet run. Its trees take about 8 MB.
const maxLookahead = 512 << 10

// Lookahead parses a schedule's files on one core while another runs them. It only
// keeps their trees alive, for [File.Syntax] to find. So nobody waits for it, and
// how far it gets changes no result.
type Lookahead struct {
	order []*File
	room  *semaphore.Weighted

	mutex    sync.Mutex
	held     map[*File]*syntax.Module
	isPassed map[*File]bool
}

// Lookahead returns one for a single run of the schedule.
func (s *Schedule) Lookahead() *Lookahead {
	return &Lookahead{
		order: s.likelyOrder(), room: semaphore.NewWeighted(maxLookahead),
		held: map[*File]*syntax.Module{}, isPassed: map[*File]bool{},
	}
}

// Parse goes on until all the files are parsed, or ctx ends.
func (l *Lookahead) Parse(ctx context.Context) {
	for _, file := range l.order {
		if l.room.Acquire(ctx, roomFor(file)) != nil {
			return
		}
		if l.hasPassed(file) || !l.hold(file, file.source.syntax()) {
			l.room.Release(roomFor(file))
		}
	}
}

// Pass says that the run has taken a file's tree, or will not want it.
func (l *Lookahead) Pass(file *File) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.isPassed[file] = true
	if _, isHeld := l.held[file]; isHeld {
		delete(l.held, file)
		l.room.Release(roomFor(file))
	}
}

func (l *Lookahead) hasPassed(file *File) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.isPassed[file]
}

// hold keeps a tree, unless the run passed its file while it was being parsed.
func (l *Lookahead) hold(file *File, parsed *syntax.Module) (isHeld bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.isPassed[file] {
		l.held[file] = parsed
	}
	return !l.isPassed[file]
}

func roomFor(file *File) int64 { return min(int64(len(file.Data)), maxLookahead) }
