package bot

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
)

const (
	deliveriesMark = "deliveries"
	// redeliveryWindow is how long any GitHub keeps deliveries.
	redeliveryWindow = 7 * 24 * time.Hour
	// Scans overlap, because GitHub lists a delivery a little after making it.
	scanOverlap = 5 * time.Minute

	firstScanPause = 2 * time.Second
	maxScanPause   = 2 * time.Minute

	// A delivery that fails again waits four times as long each time: 15 seconds,
	// a minute, and so on to 17 hours. After that only a restart asks for it.
	firstRedeliveryPause = 15 * time.Second
	maxRedeliveries      = 8
)

// keepRedelivering recovers the webhooks that failed, which GitHub does not send
// again by itself. It looks often at first, when a load balancer may not have
// noticed this node yet.
func (b *Bot) keepRedelivering(ctx context.Context) {
	// A restart is how a wrong secret gets mended.
	hastened := b.queue.HastenRedeliveries(ctx)
	for pause := firstScanPause; ; pause = min(2*pause, maxScanPause) {
		if err := errors.Join(hastened, b.scanDeliveries(ctx), b.redeliver(ctx)); err != nil && ctx.Err() == nil {
			b.logger.WarnContext(ctx, "cannot recover failed deliveries", "error", err)
		}
		hastened = nil
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// scanDeliveries brings the list of failed deliveries up to date with GitHub's log.
func (b *Bot) scanDeliveries(ctx context.Context) error {
	started := time.Now()
	mark, err := b.queue.Mark(ctx, deliveriesMark)
	if err != nil {
		return err
	}
	attempts, err := b.app.Deliveries(ctx, started.Add(-min(started.Sub(mark.Add(-scanOverlap)), redeliveryWindow)))
	if err != nil {
		return err
	}
	failed, settled := sortOutDeliveries(attempts)
	if err := b.queue.NoteDeliveries(ctx, failed, settled); err != nil {
		return err
	}
	return b.queue.SetMark(ctx, deliveriesMark, started)
}

// sortOutDeliveries returns one attempt for each wanted event that no attempt has
// settled, and the GUIDs of the others.
func sortOutDeliveries(attempts []github.Delivery) (failed []queue.Redelivery, settled map[string]bool) {
	settled = map[string]bool{}
	for _, attempt := range attempts {
		status := attempt.StatusCode
		taken := status >= http.StatusOK && status < http.StatusMultipleChoices
		hopeless := status == errMalformed.status || status == errTooLarge.status
		if taken || hopeless {
			settled[attempt.GUID] = true
		}
	}
	seen := map[string]bool{}
	for _, attempt := range slices.Backward(attempts) {
		if !settled[attempt.GUID] && !seen[attempt.GUID] && isWanted(attempt.Event, attempt.Action) {
			seen[attempt.GUID] = true
			failed = append(failed, queue.Redelivery{GUID: attempt.GUID, AttemptID: attempt.ID})
		}
	}
	return failed, settled
}

// redeliver asks GitHub for the failed deliveries whose pause is over.
func (b *Bot) redeliver(ctx context.Context) (failure error) {
	due, err := b.queue.DueRedeliveries(ctx)
	if err != nil {
		return err
	}
	for _, delivery := range due {
		pause := firstRedeliveryPause << (2 * delivery.Asked)
		if delivery.Asked+1 >= maxRedeliveries {
			pause = 2 * redeliveryWindow
		}
		claimed, err := b.queue.ClaimRedelivery(ctx, delivery, time.Now().Add(pause))
		if err != nil {
			return err
		}
		if !claimed {
			continue
		}
		if delivery.Asked == 2 {
			b.logger.ErrorContext(ctx, "a delivery keeps failing; check the App's webhook URL and secret", "delivery", delivery.GUID)
		}
		switch err := b.app.Redeliver(ctx, delivery.AttemptID); {
		case err == nil:
			b.logger.InfoContext(ctx, "asked for a failed delivery again", "delivery", delivery.GUID)
			b.metrics.redeliveries.Inc()
		case errors.Is(err, github.ErrRateLimited), errors.Is(err, github.ErrCredentials), ctx.Err() != nil:
			return errors.Join(err, b.queue.UnclaimRedelivery(ctx, delivery))
		case errors.Is(err, github.ErrTransient):
			failure = errors.Join(err, b.queue.UnclaimRedelivery(ctx, delivery))
		default:
			b.logger.WarnContext(ctx, "GitHub will not send a failed delivery again", "delivery", delivery.GUID, "error", err)
		}
	}
	return failure
}
