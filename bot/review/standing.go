package review

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
)

// A check run belongs to a commit, and the newest one decides every pull request
// with that head. Anyone can open a second pull request from the same commit, into
// a branch that already has the upgrade. Its success must not replace the failure
// of the first. So each publishes the worst standing among itself and its peers:
//
//	#7 into main      fails    publishes failure
//	#8 into release   passes   publishes failure, and says that #7 is why
//	#7 is closed               tells #8, which runs again and publishes success
//
// Peers run at the same time, on any node. Each saves what it is about to write and
// only then reads the others, so of two that race, at least one sees the other:
// a pass is then not sent, or the failure is sent after it.

// standing is what a subject deserves by itself, whatever its peers do.
type standing struct {
	Head string `json:"head,omitempty"`
	// Conclusion is empty while Head has no answer yet.
	Conclusion github.Conclusion `json:"conclusion,omitempty"`
	Closed     bool              `json:"closed,omitempty"`
}

// worstFirst puts "no answer yet" before those that let a pull request merge.
var worstFirst = []github.Conclusion{github.Failure, "", github.Neutral, github.Success}

func isWorse(a, b github.Conclusion) bool {
	return slices.Index(worstFirst, a) < slices.Index(worstFirst, b)
}

func allowsMerge(conclusion github.Conclusion) bool { return isWorse("", conclusion) }

// stand notes the subject's standing, and which commits' peers must hear of it.
func (s *state) stand(current standing) {
	previous := s.Standing
	if current == previous {
		return
	}
	s.Standing = current
	if previous.Head != "" && !previous.Closed && !s.standsOn(previous.Head) {
		s.mustTell(previous.Head)
	}
	if current.Conclusion != "" {
		s.mustTell(current.Head)
	}
}

func (s *state) standsOn(head string) bool { return s.Standing.Head == head && !s.Standing.Closed }

func (s *state) mustTell(head string) {
	if !slices.Contains(s.Untold, head) {
		s.Untold = append(s.Untold, head)
	}
}

// peer is another open pull request, or a merge group, with the same head.
type peer struct {
	name  string
	state state
}

// conclusion is empty also for a peer that was stored before standings were.
func (p peer) conclusion() github.Conclusion { return p.state.Standing.Conclusion }

func (r *run) findPeers(ctx context.Context, head string) ([]peer, error) {
	stored, err := r.Queue.WithHead(ctx, r.job.RepositoryID, head)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errStorage, err)
	}
	var peers []peer
	for _, subject := range stored {
		theirs, _ := decodeState(subject.State) // a damaged one has no answer yet, and is told to find one
		if subject.Name != r.job.Name && !theirs.Standing.Closed && !r.gonePeers[subject.Name] {
			peers = append(peers, peer{subject.Name, theirs})
		}
	}
	return peers, nil
}

// withWorstPeer returns the answer to publish in place of the subject's own.
func (r *run) withWorstPeer(ctx context.Context, own github.Check) (github.Check, error) {
	peers, err := r.findPeers(ctx, r.target.head)
	if err != nil {
		return own, err
	}
	answer := own
	for _, other := range peers {
		if !isWorse(other.conclusion(), answer.Conclusion) {
			continue
		}
		stands, err := r.confirmPeer(ctx, other)
		if err != nil {
			return own, err
		}
		if stands {
			answer = r.answerForPeer(own, other)
		}
	}
	return answer, nil
}

// confirmPeer asks GitHub, so that a lost "closed" cannot fail a commit for ever.
// It also wakes a peer that would otherwise never find its answer.
func (r *run) confirmPeer(ctx context.Context, other peer) (stands bool, err error) {
	stands = true
	if number, isPull := pullNumber(other.name); isPull {
		pull, err := r.repository.PullRequest(ctx, number)
		if err != nil && !github.IsMissing(err) {
			return false, err
		}
		stands = err == nil && pull.State != "closed" && pull.Head.SHA == r.target.head
	}
	if !stands {
		r.gonePeers[other.name] = true
	}
	if !stands || (other.conclusion() == "" && !other.state.Due) {
		err = r.wakePeer(ctx, other, PeerChanged)
	}
	return stands, err
}

func (r *run) answerForPeer(own github.Check, other peer) github.Check {
	label := "the merge queue"
	if number, isPull := pullNumber(other.name); isPull {
		label = fmt.Sprint("#", number)
	}
	answer := own
	answer.Conclusion = other.conclusion()
	switch answer.Conclusion {
	case "":
		answer.Title, answer.Annotations = "Waiting for "+label+", which has the same commit", nil
	case github.Failure:
		answer.Title = "This commit fails in " + label
	default:
		answer.Title = "This commit has findings in " + label
	}
	answer.DetailsURL = r.addressOf(other.name, &other.state)
	answer.Summary = fmt.Sprintf("A check belongs to a commit, and this commit is also in [%s](%s). The worst result counts. "+
		"What follows is this pull request's own.\n\n---\n\n%s", label, answer.DetailsURL, own.Summary)
	return answer
}

// errPeerWorsened means that an answer was out of date before it could be sent.
var errPeerWorsened = errors.New("another pull request with this head has a worse result")

// giveWayToPeers is called between saving that a check will be written and writing it.
func (r *run) giveWayToPeers(ctx context.Context, conclusion github.Conclusion) error {
	// A write that has not landed by then is in doubt, and its owner looks again.
	for deadline := time.Now().Add(secondLookDelay); time.Now().Before(deadline); {
		peers, err := r.findPeers(ctx, r.target.head)
		if err != nil {
			return err
		}
		if allowsMerge(conclusion) {
			if slices.ContainsFunc(peers, func(p peer) bool { return isWorse(p.conclusion(), conclusion) }) {
				return errPeerWorsened
			}
			return nil
		}
		isSendingPass := func(p peer) bool { return p.state.Check.Unanswered && allowsMerge(p.state.Check.Conclusion) }
		if !slices.ContainsFunc(peers, isSendingPass) {
			return nil
		}
		if err := sleep(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// tellPeers wakes the peers whose check runs our standing has made wrong.
func (r *run) tellPeers(ctx context.Context) error {
	if len(r.state.Untold) > 0 && r.state.Standing != r.savedStanding {
		if err := r.save(ctx); err != nil {
			return err
		}
	}
	for ; len(r.state.Untold) > 0; r.state.Untold = r.state.Untold[1:] {
		head := r.state.Untold[0]
		peers, err := r.findPeers(ctx, head)
		if err != nil {
			return err
		}
		worst := r.state.Standing.Conclusion
		for _, other := range peers {
			if isWorse(other.conclusion(), worst) {
				worst = other.conclusion()
			}
		}
		for _, other := range peers {
			switch {
			case !r.state.standsOn(head):
				// Our run may be the commit's newest, so theirs must be written anew even if it is right.
				err = r.wakePeer(ctx, other, PeerLeft)
			case other.state.Check.Conclusion != worst:
				err = r.wakePeer(ctx, other, PeerChanged)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) wakePeer(ctx context.Context, other peer, kind Kind) error {
	data, err := json.Marshal(Request{Kind: kind})
	if err != nil {
		return err
	}
	subject := r.job.Subject
	subject.Name = other.name
	_, err = r.Queue.Add(ctx, subject, queue.Request{Identity: rand.Text(), Delivery: r.state.Delivery, ReceivedAt: time.Now(), Data: data})
	if err != nil {
		return fmt.Errorf("%w: %w", errStorage, err)
	}
	return nil
}
