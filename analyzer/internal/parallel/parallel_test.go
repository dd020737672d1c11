package parallel_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
)

func TestEachItemIsVisitedOnce(t *testing.T) {
	visits := make([]int, 1000)
	err := parallel.Each(t.Context(), len(visits), 4, func(_, item int) error {
		visits[item]++
		return nil
	})
	if err != nil || slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Errorf("got %v, %v", visits, err)
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	err := parallel.All(t.Context(), func() error { return nil }, func() error { panic("boom") })
	if err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}
