package bot_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// BenchmarkAcknowledge sends the real binary 200 webhooks a second, each for a new
// pull request, while it compares pulumi-gcp releases without a break. Latency
// counts from when a webhook was due to be sent. Use -benchtime 4000x.
func BenchmarkAcknowledge(b *testing.B) {
	w := newWorld(b, githubtest.Options{})
	versions := []string{"8.39.0", "8.40.0"}
	for _, version := range versions {
		w.must(w.index.Add(releasetest.Listed{Path: releasetest.Real(b, "pulumi-gcp", version)}))
	}
	var repo *githubtest.Repo
	webhooks := w.github.Hold(func() {
		for i := range b.N {
			if i%100 == 0 {
				repo = w.github.Install(fmt.Sprint("team", i)).CreateRepo("infra", project())
			}
			repo.OpenPull(files{"README.md": fmt.Sprint(i)})
		}
	})
	server := w.spawnAlone(launch{})

	// An upgrade and a downgrade are two comparisons, so they run side by side.
	stop := make(chan struct{})
	var load sync.WaitGroup
	for i, version := range versions {
		large := w.installation.CreateRepo(version, files{"requirements.txt": "pulumi-gcp==" + version})
		load.Go(func() { w.keepComparing(large, files{"requirements.txt": "pulumi-gcp==" + versions[1-i]}, stop) })
	}

	latencies := make([]time.Duration, b.N)
	var senders sync.WaitGroup
	cpuBefore, _ := server.metric("process_cpu_seconds_total")
	b.ResetTimer()
	start := time.Now()
	for i, webhook := range webhooks {
		due := start.Add(time.Duration(i) * time.Second / 200)
		time.Sleep(time.Until(due))
		senders.Go(func() {
			if status := w.github.Deliver(webhook); status != http.StatusAccepted {
				b.Errorf("status %d", status)
			}
			latencies[i] = time.Since(due)
		})
	}
	senders.Wait()
	b.StopTimer()
	cpuAfter, _ := server.metric("process_cpu_seconds_total")
	close(stop)
	load.Wait()

	slices.Sort(latencies)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(latencies[b.N/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(latencies[b.N*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric((cpuAfter-cpuBefore)/b.Elapsed().Seconds(), "server-cores")
}

// keepComparing has one upgrade compared again and again, by dropping the
// cached comparisons.
func (w *world) keepComparing(repo *githubtest.Repo, upgrade files, stop chan struct{}) {
	for {
		cached, _ := filepath.Glob(filepath.Join(w.config.DataDir, "cache", "*", "comparison"))
		for _, path := range cached {
			os.RemoveAll(path)
		}
		for pull := repo.OpenPull(upgrade); pull.Check().Conclusion == ""; {
			select {
			case <-stop:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	}
}
