package bot

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	// maxBody is the most that GitHub sends.
	maxBody = 25 << 20
	// Anyone can send a body, and it must be read to be verified. Nearly all real
	// ones are small, and always have room; large ones share bodyBudget.
	smallBody  = 64 << 10
	bodyBudget = 64 << 20
)

// refusal is a webhook that was not taken. GitHub lists it as a failed delivery.
type refusal struct {
	status int
	reason string
}

func (r *refusal) Error() string { return r.reason }

var (
	errSignature = &refusal{http.StatusUnauthorized, "the signature is missing or does not match the webhook secret"}
	errTooLarge  = &refusal{http.StatusRequestEntityTooLarge, "the body is larger than 25 MiB"}
	errBusy      = &refusal{http.StatusServiceUnavailable, "too many large bodies are being read"}
	errCutOff    = &refusal{http.StatusRequestTimeout, "the body did not arrive"}
	errMalformed = &refusal{http.StatusBadRequest, "the body is not this event's payload"}
	errNotStored = &refusal{http.StatusServiceUnavailable, "the event could not be stored"}
)

// disposition is what became of a webhook.
type disposition string

const (
	stored    disposition = "stored"
	duplicate disposition = "duplicate"
	ignored   disposition = "ignored"
	refused   disposition = "refused"
)

// delivery is a webhook whose signature is good.
type delivery struct {
	id, event  string
	receivedAt time.Time
	payload    []byte
}

func (b *Bot) serveWebhook(w http.ResponseWriter, r *http.Request) {
	hook := delivery{id: label(r, "X-GitHub-Delivery"), event: label(r, "X-GitHub-Event"), receivedAt: time.Now()}
	result, err := b.receive(w, r, hook)
	if err != nil {
		answer, ok := errors.AsType[*refusal](err)
		if !ok {
			answer = errNotStored
		}
		b.logger.WarnContext(r.Context(), "webhook refused", "delivery", hook.id, "event", hook.event, "error", err)
		http.Error(w, answer.reason, answer.status)
		result = refused
	} else {
		b.logger.InfoContext(r.Context(), "webhook "+string(result), "delivery", hook.id, "event", hook.event)
		w.WriteHeader(http.StatusAccepted)
		fmt.Fprintln(w, result)
	}
	b.metrics.webhooks.WithLabelValues(string(result)).Observe(time.Since(hook.receivedAt).Seconds())
}

// label returns a header that the signature does not cover, fit to log and store.
func label(r *http.Request, name string) string {
	return fmt.Sprintf("%.64s", strings.ToValidUTF8(r.Header.Get(name), ""))
}

func (b *Bot) receive(w http.ResponseWriter, r *http.Request, hook delivery) (disposition, error) {
	if r.ContentLength > maxBody {
		return "", errTooLarge
	}
	digits, ok := strings.CutPrefix(r.Header.Get("X-Hub-Signature-256"), "sha256=")
	signature, err := hex.DecodeString(digits)
	if !ok || err != nil || len(signature) != sha256.Size {
		return "", errSignature
	}

	mac := hmac.New(sha256.New, b.secret)
	source := io.TeeReader(http.MaxBytesReader(w, r.Body, maxBody), mac)
	var body []byte
	if _, wanted := wantedActions[hook.event]; wanted {
		var release func()
		body, release, err = b.readBody(source, r.ContentLength)
		defer release()
	} else {
		_, err = io.Copy(io.Discard, source)
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge:
		return "", errTooLarge
	case errors.Is(err, errBusy):
		return "", err
	case err != nil:
		return "", errCutOff
	case !hmac.Equal(mac.Sum(nil), signature):
		return "", errSignature
	case body == nil:
		return ignored, nil
	}
	hook.payload = payloadOf(body)
	return b.handle(r.Context(), hook)
}

// readBody takes memory from the budget only once a body has proved to be large.
// Length is -1 when the sender did not declare it.
func (b *Bot) readBody(source io.Reader, length int64) (body []byte, release func(), err error) {
	release = func() {}
	if body, err = io.ReadAll(io.LimitReader(source, smallBody)); err != nil || len(body) < smallBody {
		return body, release, err
	}
	if length < 0 {
		length = maxBody
	}
	if !b.bodies.TryAcquire(length) {
		return nil, release, errBusy
	}
	whole := bytes.NewBuffer(append(make([]byte, 0, length+bytes.MinRead), body...))
	_, err = whole.ReadFrom(source)
	return whole.Bytes(), func() { b.bodies.Release(length) }, err
}

// payloadOf unwraps the JSON of a webhook that is set to be sent as a form.
func payloadOf(body []byte) []byte {
	if bytes.HasPrefix(body, []byte("payload=")) {
		form, _ := url.ParseQuery(string(body)) // what is left of a bad form is not JSON
		return []byte(form.Get("payload"))
	}
	return body
}
