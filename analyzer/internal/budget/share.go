package budget

import (
	"context"
	"slices"

	"golang.org/x/sync/semaphore"
)

// Files are the contents of some files, by name. Nobody may change them.
type Files = map[string][]byte

// ShareKey is a digest that stands for some Files, and for who may read them.
type ShareKey [32]byte

// share is some files that any number of jobs hold, and that are in memory once.
type share struct {
	key  ShareKey
	size int64
	// holders are in the order in which they came. The first is charged, and when
	// it ends, the next. So the large holder is always a job, which can go on and end.
	holders []*account

	// Whoever has the turn may read files, and loads them if they are nil.
	turn  *semaphore.Weighted
	files Files
}

// Share is Hold for files that other jobs may want too. While any job holds a key,
// the others get the same files, and nothing more is loaded or charged. load must
// not wait for memory. Outside a job, Share only calls it.
func Share(ctx context.Context, key ShareKey, size int64, load func() (Files, error)) (Files, error) {
	job := accountIn(ctx)
	if job == nil {
		return load()
	}
	n := &need{account: job, size: size, isHold: true, share: &share{key: key, size: size, turn: semaphore.NewWeighted(1)}}
	if err := job.budget.await(ctx, n); err != nil {
		return nil, err
	}
	shared := n.share
	resume := Waiting(ctx)
	err := shared.turn.Acquire(ctx, 1)
	resume()
	if err != nil {
		return nil, err
	}
	defer shared.turn.Release(1)
	if shared.files == nil {
		files, err := load()
		if err != nil {
			return nil, err // the next holder tries for itself
		}
		shared.files = files
	}
	return shared.files, nil
}

// tryShare grants a need for shared files. ahead are the needs that were refused before it.
func (b *Budget) tryShare(n *need, ahead []*need) bool {
	existing := b.shares[n.share.key]
	switch {
	case n.ended:
		return true
	case existing == nil:
		if !b.tryHold(n) {
			return false
		}
		b.shares[n.share.key] = n.share
	case b.wouldStarve(n, existing, ahead):
		return false
	default:
		n.share = existing
	}
	if !slices.Contains(n.shares, n.share) {
		n.shares, n.share.holders = append(n.shares, n.share), append(n.share.holders, n.account)
	}
	return true
}

// wouldStarve reports whether joining a share would keep it from others that wait
// to be the large holder. The reviews of a large repository that is never idle
// could otherwise pass that place on among themselves for ever.
func (b *Budget) wouldStarve(n *need, joined *share, ahead []*need) bool {
	isInTheWay := joined.holders[0] == b.largeHolder && joined.size > b.total/smallHold
	mustGoOn := n.account == b.largeHolder || n.stretches > 0
	return isInTheWay && !mustGoOn && slices.ContainsFunc(ahead, func(other *need) bool {
		return other.isHold && (other.Owner != n.Owner || other.share != nil)
	})
}

// leaveShares passes on the charge for what others still hold.
func (b *Budget) leaveShares(job *account) {
	for _, shared := range job.shares {
		wasCharged := shared.holders[0] == job
		shared.holders = slices.DeleteFunc(shared.holders, func(holder *account) bool { return holder == job })
		if len(shared.holders) == 0 {
			delete(b.shares, shared.key)
		} else if wasCharged {
			job.held -= shared.size
			shared.holders[0].held += shared.size
		}
	}
	job.shares = nil
}
