package github

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// silentLimit refuses writes with a secondary limit that has no Retry-After.
type silentLimit struct{}

func (silentLimit) RoundTrip(request *http.Request) (*http.Response, error) {
	time.Sleep(time.Millisecond) // so that requests overlap
	reply := httptest.NewRecorder()
	if request.Method == http.MethodGet {
		_, _ = reply.WriteString(`{"permission": "write"}`)
	} else {
		http.Error(reply, `{"message": "You have exceeded a secondary rate limit."}`, http.StatusForbidden)
	}
	return reply.Result(), nil
}

func TestWaitsGrowWhileALimitDoesNotSayWhenItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, err := TokenRepository("https://git.example/api/v3", "token", "acme/infra")
		if err != nil {
			t.Fatal(err)
		}
		client.author.(*tokenHolder).wire.next = silentLimit{}
		// Each round reads with success, and then meets the limit three times at once.
		round := func() (minutes int) {
			if _, err := client.CanWrite(t.Context(), "someone"); err != nil {
				t.Fatal(err)
			}
			var ends [3]time.Time
			var writing sync.WaitGroup
			for i := range ends {
				writing.Go(func() {
					_, err := client.CreateComment(t.Context(), 1, "text")
					ends[i], _ = RetryAt(err)
				})
			}
			writing.Wait()
			wait := time.Until(slices.MaxFunc(ends[:], time.Time.Compare))
			time.Sleep(wait)
			return int(wait.Minutes())
		}
		var got []int
		for range 8 {
			got = append(got, round())
		}
		time.Sleep(calmPeriod + time.Second)
		got = append(got, round())
		if want := []int{1, 2, 4, 8, 16, 32, 60, 60, 1}; !slices.Equal(got, want) {
			t.Errorf("waited %v minutes, want %v", got, want)
		}
	})
}
