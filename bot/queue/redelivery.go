package queue

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Redelivery is a webhook that failed, and that GitHub can be asked to send again.
// All replicas share one list of them, so that only one asks.
type Redelivery struct {
	GUID      string
	AttemptID int64
	// Asked counts the times that it was asked for.
	Asked int
}

// NoteDeliveries adds the failed deliveries that are new to the list, and removes
// the settled ones, which are given by GUID.
func (q *Queue) NoteDeliveries(ctx context.Context, failed []Redelivery, settled map[string]bool) error {
	rows, err := q.db.QueryContext(ctx, `SELECT guid FROM redeliveries`)
	listed, err := collect(rows, err, func(guid *string) []any { return []any{guid} })
	if err != nil {
		return err
	}
	isListed := map[string]bool{}
	for _, guid := range listed {
		if isListed[guid] = true; settled[guid] {
			if err := q.DropRedelivery(ctx, guid); err != nil {
				return err
			}
		}
	}
	for _, delivery := range failed {
		if isListed[delivery.GUID] {
			continue
		}
		if err := q.db.exec(ctx, `INSERT INTO redeliveries (guid, attempt_id, failed_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			delivery.GUID, delivery.AttemptID, time.Now().UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}

// DueRedeliveries lists, oldest first, those that may be asked for now.
func (q *Queue) DueRedeliveries(ctx context.Context) ([]Redelivery, error) {
	rows, err := q.db.QueryContext(ctx,
		`SELECT guid, attempt_id, asked FROM redeliveries WHERE due_at <= $1 ORDER BY attempt_id`, time.Now().UnixMilli())
	return collect(rows, err, func(r *Redelivery) []any { return []any{&r.GUID, &r.AttemptID, &r.Asked} })
}

// ClaimRedelivery counts one more request, and holds back the next until a time.
// It reports false if another node was first.
func (q *Queue) ClaimRedelivery(ctx context.Context, delivery Redelivery, next time.Time) (claimed bool, err error) {
	err = q.db.write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		claimed, err = changed(tx.ExecContext(ctx,
			`UPDATE redeliveries SET asked = asked + 1, due_at = $3 WHERE guid = $1 AND asked = $2`, delivery.GUID, delivery.Asked, next.UnixMilli()))
		return err
	})
	return claimed, err
}

// UnclaimRedelivery undoes a claim whose request did not reach GitHub.
func (q *Queue) UnclaimRedelivery(ctx context.Context, delivery Redelivery) error {
	return q.db.exec(ctx, `UPDATE redeliveries SET asked = $2, due_at = 0 WHERE guid = $1`, delivery.GUID, delivery.Asked)
}

// DropRedelivery takes a delivery off the list.
func (q *Queue) DropRedelivery(ctx context.Context, guid string) error {
	return q.db.exec(ctx, `DELETE FROM redeliveries WHERE guid = $1`, guid)
}

// HastenRedeliveries makes all of them due, and starts their pauses over.
func (q *Queue) HastenRedeliveries(ctx context.Context) error {
	return q.db.exec(ctx, `UPDATE redeliveries SET asked = 0, due_at = 0`)
}

// Mark returns how far the named scan has come, or the zero time.
func (q *Queue) Mark(ctx context.Context, name string) (time.Time, error) {
	var reached int64
	err := q.db.QueryRowContext(ctx, `SELECT reached_at FROM marks WHERE name = $1`, name).Scan(&reached)
	if errors.Is(err, sql.ErrNoRows) {
		return time.Time{}, nil
	}
	return time.UnixMilli(reached), err
}

// SetMark records how far the named scan has come.
func (q *Queue) SetMark(ctx context.Context, name string, reached time.Time) error {
	return q.db.exec(ctx, `
		INSERT INTO marks (name, reached_at) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET reached_at = excluded.reached_at`, name, reached.UnixMilli())
}
