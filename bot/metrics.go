package bot

import (
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wheelwatch/wheelwatch/bot/queue"
	"github.com/wheelwatch/wheelwatch/bot/review"
)

// metrics has no label that a caller or a repository could choose.
type metrics struct {
	registry       *prometheus.Registry
	webhooks, runs *prometheus.HistogramVec
	github         *prometheus.CounterVec
	redeliveries   prometheus.Counter
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	register := promauto.With(registry)
	return &metrics{
		registry: registry,
		webhooks: register.NewHistogramVec(prometheus.HistogramOpts{
			Name: "wheelwatch_webhook_seconds", Help: "Time to answer a webhook, by what became of it.",
		}, []string{"result"}),
		runs: register.NewHistogramVec(prometheus.HistogramOpts{
			Name: "wheelwatch_run_seconds", Help: "Time of one review, by its verdict or why it has none.",
			Buckets: prometheus.ExponentialBuckets(0.25, 2, 12),
		}, []string{"outcome"}),
		github: register.NewCounterVec(prometheus.CounterOpts{
			Name: "wheelwatch_github_requests_total", Help: "Requests to GitHub. Status 0 means that no reply came.",
		}, []string{"method", "status"}),
		redeliveries: register.NewCounter(prometheus.CounterOpts{
			Name: "wheelwatch_redeliveries_total", Help: "Failed deliveries that GitHub was asked to send again.",
		}),
	}
}

func (m *metrics) observeGitHub(method string, status int) {
	m.github.WithLabelValues(method, strconv.Itoa(status)).Inc()
}

func (m *metrics) observeRun(outcome review.Outcome, took time.Duration) {
	m.runs.WithLabelValues(string(outcome)).Observe(took.Seconds())
}

// backlogCollector asks the database at each scrape.
type backlogCollector struct{ queue *queue.Queue }

func (backlogCollector) description() *prometheus.Desc {
	return prometheus.NewDesc("wheelwatch_jobs", "Unfinished jobs of all replicas.", []string{"state"}, nil)
}

func (c backlogCollector) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- c.description()
}

func (c backlogCollector) Collect(samples chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	backlog, err := c.queue.Backlog(ctx)
	if err != nil {
		samples <- prometheus.NewInvalidMetric(c.description(), err)
		return
	}
	for state, count := range map[string]int{"running": backlog.Running, "due": backlog.Due, "delayed": backlog.Delayed} {
		samples <- prometheus.MustNewConstMetric(c.description(), prometheus.GaugeValue, float64(count), state)
	}
}
