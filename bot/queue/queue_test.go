package queue

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/queue/queuetest"
)

const patience = time.Minute

// cluster is one database, on which a test opens nodes.
type cluster struct {
	*testing.T
	options Options
}

func onEachDatabase(t *testing.T, test func(c cluster)) {
	t.Parallel()
	options := Options{Workers: 8, DrainTimeout: 50 * time.Millisecond, Logger: slog.New(slog.DiscardHandler)}
	t.Run("sqlite", func(t *testing.T) {
		options := options
		options.Dir = filepath.Join(t.TempDir(), "odd name?#%")
		test(cluster{t, options})
	})
	t.Run("postgres", func(t *testing.T) {
		options := options
		options.DatabaseURL = queuetest.Postgres(t)
		test(cluster{t, options})
	})
}

func (c cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c cluster) open(handler Handler) *Queue {
	c.Helper()
	c.options.Handler = handler
	q, err := Open(c.Context(), c.options)
	c.must(err)
	c.Cleanup(func() { _ = q.Stop(context.Background()) }) // some tests have stopped it
	return q
}

func (c cluster) start(handler Handler) *Queue {
	c.Helper()
	q := c.open(handler)
	c.must(q.Start(c.Context()))
	return q
}

func subject(installation int64, name string) Subject {
	return Subject{Key: Key{RepositoryID: installation, Name: name}, InstallationID: installation, Repository: "acme/infra"}
}

func request(data string) Request {
	return Request{Identity: rand.Text(), Delivery: "d", ReceivedAt: time.Now(), Data: json.RawMessage(data)}
}

func (c cluster) add(q *Queue, s Subject, data string) {
	if added, err := q.Add(c.Context(), s, request(data)); err != nil || !added {
		c.Errorf("Add = %v, %v", added, err)
	}
}

func (c cluster) awaitBacklog(q *Queue, want Backlog) {
	c.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		got, err := q.Backlog(c.Context())
		c.must(err)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			c.Fatalf("backlog is %+v, want %+v", got, want)
		}
	}
}

func (c cluster) count(q *Queue, table string) (rows int) {
	c.Helper()
	c.must(q.db.QueryRow("SELECT count(*) FROM " + table).Scan(&rows))
	return rows
}

// recorder passes each job to the test, and answers with delay.
func recorder(delay time.Duration) (Handler, chan *Job) {
	jobs := make(chan *Job, 100)
	return func(_ context.Context, job *Job) time.Duration {
		jobs <- job
		return delay
	}, jobs
}

func (c cluster) next(jobs chan *Job, wantData ...string) *Job {
	c.Helper()
	select {
	case job := <-jobs:
		var got []string
		for _, request := range job.Requests {
			got = append(got, string(request.Data))
		}
		if !slices.Equal(got, wantData) {
			c.Fatalf("the job has requests %q, want %q", got, wantData)
		}
		return job
	case <-time.After(patience):
		c.Fatal("no job ran")
		return nil
	}
}

func TestEveryRequestIsHandedOutOnceInOrderToOneRunAtATime(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		const subjects, each = 8, 40
		var running [subjects]atomic.Int32
		handler := func(_ context.Context, job *Job) time.Duration {
			index, _ := strconv.Atoi(job.Name)
			if running[index].Add(1) > 1 {
				c.Errorf("two runs at once for %s", job.Name)
			}
			defer running[index].Add(-1)
			last, _ := strconv.Atoi(string(job.State))
			for _, request := range job.Requests {
				if last++; string(request.Data) != strconv.Itoa(last) {
					c.Errorf("subject %s got request %s, want %d", job.Name, request.Data, last)
				}
			}
			time.Sleep(2 * time.Millisecond)
			job.State = json.RawMessage(strconv.Itoa(last))
			return Finished
		}
		nodes := []*Queue{c.start(handler)}
		if c.options.DatabaseURL != "" {
			nodes = append(nodes, c.start(handler), c.start(handler))
		}
		var senders sync.WaitGroup
		for i := range subjects {
			senders.Go(func() {
				for n := 1; n <= each; n++ {
					c.add(nodes[n%len(nodes)], subject(1, strconv.Itoa(i)), strconv.Itoa(n))
				}
			})
		}
		senders.Wait()
		c.awaitBacklog(nodes[0], Backlog{})
		for i := range subjects {
			state, err := nodes[0].State(c.Context(), Key{1, strconv.Itoa(i)})
			if err != nil || string(state) != strconv.Itoa(each) {
				c.Errorf("subject %d ended at request %s, %v", i, state, err)
			}
		}
	})
}

func TestWaitingRequestsMergeAndASecondDeliveryIsDropped(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		handler, jobs := recorder(Finished)
		q := c.open(handler)
		first := request("1")
		for _, want := range []bool{true, false} {
			if added, err := q.Add(c.Context(), subject(1, "a"), first); added != want || err != nil {
				c.Fatalf("Add = %v, %v; want %v", added, err, want)
			}
		}
		c.add(q, subject(1, "a"), "2")
		c.must(q.Start(c.Context()))
		c.next(jobs, "1", "2")
		c.awaitBacklog(q, Backlog{})
		if len(jobs) > 0 {
			c.Error("a second job ran")
		}
	})
}

func TestARequestWakesADelayedJob(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		handler, jobs := recorder(time.Hour)
		q := c.start(handler)
		c.add(q, subject(1, "a"), "1")
		c.next(jobs, "1")
		c.awaitBacklog(q, Backlog{Delayed: 1})
		c.add(q, subject(1, "a"), "2")
		c.next(jobs, "2")
	})
}

func TestAPauseHoldsOneInstallationUntilItResumes(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		handler, jobs := recorder(Finished)
		q := c.start(handler)
		c.must(q.Pause(c.Context(), 1, time.Now().Add(time.Hour)))
		c.must(q.Pause(c.Context(), 1, time.Now()))
		c.add(q, subject(1, "a"), "1")
		c.add(q, subject(2, "a"), "2")
		c.next(jobs, "2")
		c.awaitBacklog(q, Backlog{Delayed: 1})
		c.must(q.Resume(c.Context(), 1))
		if job := c.next(jobs, "1"); job.Interruptions != 0 {
			c.Errorf("the pause counted as %d interruptions", job.Interruptions)
		}
	})
}

func TestAForgottenInstallationLeavesNothing(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		handler, jobs := recorder(Finished)
		q := c.open(handler)
		c.add(q, subject(1, "a"), "1")
		c.add(q, subject(2, "a"), "2")
		c.must(q.ForgetInstallation(c.Context(), 1))
		c.must(q.Start(c.Context()))
		c.next(jobs, "2")
		c.awaitBacklog(q, Backlog{})
		if len(jobs) != 0 || c.count(q, "subjects") != 1 || c.count(q, "requests") != 1 {
			c.Error("the installation's rows or jobs remain")
		}
	})
}

func TestADeadNodesJobResumesAndItsRunCanNoLongerSave(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		stuck, release := make(chan *Job, 1), make(chan struct{})
		defer close(release)
		c.options.Workers = 1
		dead := c.start(func(ctx context.Context, job *Job) time.Duration {
			job.State, job.Head = json.RawMessage(`"half"`), "abc"
			if err := job.Save(ctx); err == nil {
				stuck <- job
			}
			<-release
			return Finished
		})
		c.add(dead, subject(1, "a"), "1")
		old := c.next(stuck, "1")

		handler, jobs := recorder(Finished)
		live := c.start(handler)
		c.must(live.rescue(c.Context()))
		if backlog, _ := live.Backlog(c.Context()); backlog.Running != 1 || len(jobs) > 0 {
			c.Fatal("a live node's job was taken")
		}
		dead.stopUpkeep()
		dead.upkeep.Wait()
		c.must(live.db.exec(c.Context(), `UPDATE nodes SET seen_at = seen_at - $2 WHERE id = $1`, dead.river.ID(), leaseLength.Milliseconds()))

		if job := c.next(jobs); string(job.State) != `"half"` || job.Interruptions != 1 {
			c.Errorf("resumed with state %s after %d interruptions", job.State, job.Interruptions)
		}
		if err := old.Save(c.Context()); !errors.Is(err, ErrSuperseded) {
			c.Errorf("the old run's Save = %v", err)
		}
		if saved, err := live.WithHead(c.Context(), 1, "abc"); err != nil || len(saved) != 1 || string(saved[0].State) != `"half"` {
			c.Errorf("WithHead = %v, %v", saved, err)
		}
	})
}

func TestALostLeaseInterruptsOnlyTheJobsThatBeganUnderIt(t *testing.T) {
	var held lease
	held.extend(time.Now().Add(time.Millisecond))
	before, cancel := held.bind(t.Context())
	defer cancel()
	<-before.Done()
	held.extend(time.Now().Add(time.Hour))
	after, cancel := held.bind(t.Context())
	defer cancel()
	if !errors.Is(context.Cause(before), errLeaseLost) || held.held.Err() != nil || after.Err() != nil {
		t.Errorf("before: %v; after: %v", context.Cause(before), after.Err())
	}
}

func TestStopHandsBackAJobThatOutlastsTheDrain(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		started := make(chan *Job, 1)
		first := c.start(func(ctx context.Context, job *Job) time.Duration {
			job.State = json.RawMessage(`"half"`)
			started <- job
			<-ctx.Done()
			return 0
		})
		c.add(first, subject(1, "a"), "1")
		c.next(started, "1")
		c.must(first.Stop(c.Context()))

		handler, jobs := recorder(Finished)
		c.start(handler)
		if job := c.next(jobs); string(job.State) != `"half"` || job.Interruptions != 0 {
			c.Errorf("resumed with state %s after %d interruptions", job.State, job.Interruptions)
		}
	})
}

func TestAPanicLosesNoRequest(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		handler, jobs := recorder(Finished)
		q := c.start(func(ctx context.Context, job *Job) time.Duration {
			if job.Interruptions == 0 {
				panic("bug")
			}
			return handler(ctx, job)
		})
		c.add(q, subject(1, "a"), "1")
		c.next(jobs, "1")
	})
}

func TestTheSweepReplacesADiscardedJob(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		handler, jobs := recorder(Finished)
		q := c.open(handler)
		c.add(q, subject(1, "a"), "1")
		c.must(q.db.exec(c.Context(), `UPDATE river_job SET state = 'discarded', finalized_at = created_at`))
		c.must(q.Start(c.Context()))
		c.next(jobs, "1")
	})
}

func TestPruningSparesWhatIsStillOwed(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		handler, jobs := recorder(Finished)
		q := c.start(handler)
		c.must(q.Pause(c.Context(), 2, time.Now().Add(time.Hour)))
		c.add(q, subject(1, "a"), "1")
		c.add(q, subject(2, "a"), "2")
		c.next(jobs, "1")
		c.awaitBacklog(q, Backlog{Delayed: 1})
		for _, step := range []struct {
			days                       time.Duration
			subjects, requests, pauses int
		}{{0, 2, 2, 1}, {7, 2, 2, 0}, {9, 2, 1, 0}, {91, 0, 0, 0}} {
			c.must(q.prune(c.Context(), time.Now().Add(step.days*day)))
			got := []int{c.count(q, "subjects"), c.count(q, "requests"), c.count(q, "pauses")}
			if want := []int{step.subjects, step.requests, step.pauses}; !slices.Equal(got, want) {
				c.Errorf("after %d days: %v rows, want %v", step.days, got, want)
			}
		}
	})
}

func TestAFailedWriteDoesNotFailThoseCommittedWithIt(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		q := c.open(nil)
		var writers sync.WaitGroup
		for i := range 40 {
			writers.Go(func() {
				refusal := map[bool]error{true: errors.New("refused")}[i%4 == 0]
				err := q.db.write(c.Context(), func(ctx context.Context, tx *sql.Tx) error {
					_, err := tx.ExecContext(ctx, `INSERT INTO marks VALUES ($1, 0)`, fmt.Sprint(i))
					return errors.Join(err, refusal)
				})
				if (err != nil) != (refusal != nil) {
					c.Errorf("write %d: %v", i, err)
				}
			})
		}
		writers.Wait()
		if rows := c.count(q, "marks"); rows != 30 {
			c.Errorf("%d writes took effect, want 30", rows)
		}
	})
}

func TestAFloodOfRequestsIsShedAndStarvesNothing(t *testing.T) {
	var waiting batch
	pending := func(lane lane) *pendingWrite {
		write := &pendingWrite{result: make(chan error, 1)}
		waiting.add(lane, write)
		return write
	}
	for range maxWaitingRequests {
		pending(requestLane)
	}
	shed, lease, job := pending(requestLane), pending(leaseLane), pending(jobLane)
	if len(shed.result) == 0 || !errors.Is(<-shed.result, errOverloaded) {
		t.Error("a request past the limit was not refused")
	}
	if next := waiting.take(); !slices.Contains(next, lease) || !slices.Contains(next, job) || len(next) != laneShares[requestLane]+2 {
		t.Errorf("the next commit has %d writes", len(next))
	}
}

func TestReplicasCanMigrateAtOnce(t *testing.T) {
	options := Options{DatabaseURL: queuetest.Postgres(t), Workers: 1, Logger: slog.New(slog.DiscardHandler)}
	var replicas sync.WaitGroup
	for range 4 {
		replicas.Go(func() {
			q, err := Open(t.Context(), options)
			if err == nil {
				err = q.Stop(t.Context())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	replicas.Wait()
}

func TestANewerSchemaIsRefused(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		c.must(c.open(nil).db.exec(c.Context(), `INSERT INTO wheelwatch_migrations (version_id, is_applied) VALUES (999, true)`))
		if _, err := Open(c.Context(), c.options); err == nil || !strings.Contains(err.Error(), "version 999") {
			c.Errorf("Open = %v", err)
		}
	})
}

func TestANewerRiverSchemaIsRefused(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		c.must(c.open(nil).db.exec(c.Context(), `INSERT INTO river_migration (line, version) VALUES ('main', 999)`))
		if _, err := Open(c.Context(), c.options); err == nil || !strings.Contains(err.Error(), "run the newer wheelwatch") {
			c.Errorf("Open = %v", err)
		}
	})
}

func TestTheDatabaseKeepsItsSecrets(t *testing.T) {
	c := cluster{t, Options{Dir: t.TempDir(), Workers: 1, Logger: slog.New(slog.DiscardHandler)}}
	c.open(nil)
	for _, name := range []string{"wheelwatch.db", "wheelwatch.db-wal"} {
		if info, err := os.Stat(filepath.Join(c.options.Dir, name)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	c.options.DatabaseURL = "postgres://user:hunter2 %@127.0.0.1:x/db"
	if _, err := Open(t.Context(), c.options); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("Open = %v", err)
	}
}
