package syntax

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestHighlights(t *testing.T) {
	const src = "\ufeffif a: # why\r\n  b = f'{c}' '''#\r\n''' + 1.5\r\n'open 2\nd $ e\n)] pass"
	var got []string
	for h := range Highlights([]byte(src)) {
		got = append(got, fmt.Sprintf("%c %s", " knsuc"[h.Kind], src[h.Start:h.End]))
	}
	want := []string{"k if", "n a", "c # why", "n b", "s f'{c}'", "s '''#\r\n'''", "u 1.5", "n d", "k pass"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
