package bot

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
)

const (
	deliveriesMark = "deliveries"
	// redeliveryWindow is how long any GitHub keeps deliveries.
	redeliveryWindow = 7 * 24 * time.Hour
	// Scans overlap, because GitHub lists a delivery a little after making it.
	scanOverlap = 5 * time.Minute

	firstScanPause = 2 * time.Second
	maxScanPause   = 2 * time.Minute
)

// keepRedelivering recovers the webhooks that failed, which GitHub does not send
// again by itself. It looks often at first, when a load balancer may not have
// noticed this node yet.
func (b *Bot) keepRedelivering(ctx context.Context) {
	for pause := firstScanPause; ; pause = min(2*pause, maxScanPause) {
		if err := b.redeliver(ctx); err != nil && ctx.Err() == nil {
			b.logger.WarnContext(ctx, "cannot recover failed deliveries", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// redeliver moves the mark only once GitHub has agreed to send every missed
// delivery. One that fails again is a new attempt, and so in the next scan.
func (b *Bot) redeliver(ctx context.Context) error {
	started := time.Now()
	mark, err := b.queue.Mark(ctx, deliveriesMark)
	if err != nil {
		return err
	}
	attempts, err := b.app.Deliveries(ctx, started.Add(-min(started.Sub(mark.Add(-scanOverlap)), redeliveryWindow)))
	if err != nil {
		return err
	}
	var failure error
	for _, missed := range missedDeliveries(attempts) {
		switch err := b.app.Redeliver(ctx, missed.ID); {
		case err == nil:
			b.logger.InfoContext(ctx, "asked for a failed delivery again", "delivery", missed.GUID, "event", missed.Event)
			b.metrics.redeliveries.Inc()
		case errors.Is(err, github.ErrRateLimited), errors.Is(err, github.ErrCredentials), ctx.Err() != nil:
			return err
		case errors.Is(err, github.ErrTransient):
			failure = err
		default:
			b.logger.WarnContext(ctx, "GitHub will not send a failed delivery again", "delivery", missed.GUID, "error", err)
		}
	}
	if failure != nil {
		return failure
	}
	return b.queue.SetMark(ctx, deliveriesMark, started)
}

// missedDeliveries takes attempts newest first, and returns, oldest first, one
// for each wanted event that no attempt has settled.
func missedDeliveries(attempts []github.Delivery) []github.Delivery {
	settled := map[string]bool{}
	for _, attempt := range attempts {
		status := attempt.StatusCode
		taken := status >= http.StatusOK && status < http.StatusMultipleChoices
		hopeless := status == errMalformed.status || status == errTooLarge.status
		if taken || hopeless {
			settled[attempt.GUID] = true
		}
	}
	var missed []github.Delivery
	for _, attempt := range slices.Backward(attempts) {
		if !settled[attempt.GUID] && isWanted(attempt.Event, attempt.Action) {
			settled[attempt.GUID] = true
			missed = append(missed, attempt)
		}
	}
	return missed
}
