package githubtest

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// Webhook is an event for the App.
type Webhook struct {
	GUID, Event, Action string
	Body                []byte

	installation int64
}

// Delivery is one attempt to deliver a webhook.
type Delivery struct {
	Webhook
	// Status is the App's answer, or 0 if there was none.
	Status     int
	Redelivery bool

	id int64
	at time.Time
}

type hooks struct {
	holding    bool
	held       []Webhook
	deliveries []Delivery
}

// firstDeliveryID does not survive a float64, like GitHub's.
const firstDeliveryID = 1<<53 + 1

// SetWebhookURL says where the App listens. Until then, deliveries fail.
func (s *Server) SetWebhookURL(url string) {
	defer s.lock()()
	s.app.webhookURL = url
}

// Hold returns the webhooks of what happens during do without sending them, so
// that a test can Deliver them late, twice or out of order.
func (s *Server) Hold(do func()) []Webhook {
	unlock := s.lock()
	s.hooks.holding, s.hooks.held = true, nil
	unlock()
	do()
	defer s.lock()()
	s.hooks.holding = false
	return s.hooks.held
}

// Deliver signs and sends a webhook, records the attempt, and returns the App's
// status, or 0 if it gave none.
func (s *Server) Deliver(webhook Webhook) int { return s.deliver(webhook, false) }

// Deliveries returns all attempts so far, oldest first.
func (s *Server) Deliveries() []Delivery {
	defer s.lock()()
	return slices.Clone(s.hooks.deliveries)
}

// Sign returns the X-Hub-Signature-256 header for a body.
func (s *Server) Sign(body []byte) string {
	mac := hmac.New(sha256.New, []byte(s.WebhookSecret))
	mac.Write(body)
	return "sha256=" + hex.EncodeToString(mac.Sum(nil))
}

// act makes a change under the lock, then sends its webhook, if it has one.
func (s *Server) act(change func() *Webhook) {
	webhook := func() *Webhook {
		defer s.lock()()
		return change()
	}()
	if webhook != nil {
		s.Deliver(*webhook)
	}
}

// sendLater is for handlers, which hold the lock.
func (s *Server) sendLater(webhook *Webhook, redelivery bool) {
	if webhook != nil {
		s.sending.Go(func() { s.deliver(*webhook, redelivery) })
	}
}

// webhook returns nil if the event is not to be sent now.
func (i *Installation) webhook(event, action string, payload object) *Webhook {
	s := i.server
	if event != "installation" && (i.suspended || i.deleted || !s.app.subscribes(event)) {
		return nil
	}
	payload["action"] = action
	payload["installation"] = object{"id": i.ID, "node_id": nodeID, "account": s.userJSON(i.Account)}
	body, err := json.Marshal(payload)
	if err != nil {
		panic(err)
	}
	webhook := Webhook{GUID: rand.Text(), Event: event, Action: action, Body: body, installation: i.ID}
	if s.hooks.holding {
		s.hooks.held = append(s.hooks.held, webhook)
		return nil
	}
	return &webhook
}

func (r registration) subscribes(event string) bool {
	if event == "check_run" || event == "check_suite" {
		return grants(r.permissions, "checks:write")
	}
	return slices.Contains(r.events, event)
}

func (s *Server) deliver(webhook Webhook, redelivery bool) int {
	unlock := s.lock()
	url := s.app.webhookURL
	unlock()
	status := s.post(url, webhook)

	defer s.lock()()
	s.hooks.deliveries = append(s.hooks.deliveries, Delivery{
		Webhook: webhook, Status: status, Redelivery: redelivery,
		id: firstDeliveryID + int64(len(s.hooks.deliveries)), at: time.Now(),
	})
	return status
}

func (s *Server) post(url string, webhook Webhook) (status int) {
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(webhook.Body))
	// The stand-in never leaves the machine, whatever URL a manifest names.
	if err != nil || !slices.Contains([]string{"127.0.0.1", "::1", "localhost"}, request.URL.Hostname()) {
		return 0
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "GitHub-Hookshot/stand-in")
	request.Header.Set("X-GitHub-Event", webhook.Event)
	request.Header.Set("X-GitHub-Delivery", webhook.GUID)
	request.Header.Set("X-Hub-Signature-256", s.Sign(webhook.Body))
	response, err := (&http.Client{Timeout: 10 * time.Second}).Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // only the status counts
	return response.StatusCode
}

// listDeliveries pages from the newest back. The cursor counts those still to come.
func listDeliveries(c *call) reply {
	all := c.server.hooks.deliveries
	end := min(c.queryNumber("cursor", len(all)), len(all))
	start := max(end-c.pageSize(), 0)
	if start > 0 {
		c.linkNext("cursor", strconv.Itoa(start))
	}
	rendered := renderAll(all[start:end], func(d Delivery) object {
		status := "OK"
		if d.Status/100 != 2 {
			status = "Invalid HTTP Response: " + strconv.Itoa(d.Status)
		}
		return object{
			"id": d.id, "guid": d.GUID, "delivered_at": timestamp(d.at), "redelivery": d.Redelivery, "duration": 0.01,
			"status": status, "status_code": d.Status, "event": d.Event, "action": d.Action,
			"installation_id": d.installation, "repository_id": nil,
		}
	})
	slices.Reverse(rendered)
	return reply{http.StatusOK, rendered}
}

func redeliver(c *call) reply {
	all := c.server.hooks.deliveries
	i := c.number("delivery_id") - firstDeliveryID
	if i < 0 || i >= int64(len(all)) {
		return notFound()
	}
	webhook := all[i].Webhook
	c.server.sendLater(&webhook, true)
	return reply{http.StatusAccepted, object{}}
}
