package document

import (
	"fmt"
	"strings"
	"testing"
)

// sketch writes a value with the line of each part after an "@".
func sketch(v *Value) string {
	var parts []string
	for _, member := range v.members {
		parts = append(parts, strings.TrimPrefix(member.Key+"=", "=")+sketch(member))
	}
	if v.Is(List) || v.Is(Table) {
		return fmt.Sprintf("(%s)@%d", strings.Join(parts, " "), v.Line)
	}
	return fmt.Sprintf("%s@%d", v.Text(), v.Line)
}

func TestLines(t *testing.T) {
	for _, c := range []struct {
		parse      func([]byte) (*Value, error)
		text, want string
	}{
		{TOML, "a = '''\nx'''\nb.\"c\" = [\n  1, # why\n  {d = true},\n]", "(a=x@1 b=(c=(1@4 (d=true@5)@5)@3)@3)@1"},
		{TOML, "[[a]]\n[a.b]\nc = 1\n[[a]]\n[a.b]\nc = 2", "(a=((b=(c=1@3)@2)@1 (b=(c=2@6)@5)@4)@1)@1"},
		{JSON, "{\"a\":\n[\n\"x\",\n1.0, null], \"b\": {}}", "(a=(x@3 1.0@4 @4)@1 b=()@4)@1"},
		{YAML, "a: &x\n  - 1\n  - ~\nb: *x", "(a=(1@2 @3)@1 b=(1@2 @3)@4)@1"},
	} {
		if got, err := c.parse([]byte(c.text)); err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if sketch(got) != c.want {
			t.Errorf("%q: got %s, want %s", c.text, sketch(got), c.want)
		}
	}
}

func TestLargeTable(t *testing.T) {
	var text strings.Builder
	for i := range 3 * indexFrom {
		fmt.Fprintf(&text, "k%d = %d\n", i, i)
	}
	table, err := TOML([]byte(text.String()))
	for i := range 3 * indexFrom {
		if got := table.Get(fmt.Sprint("k", i)).Text(); got != fmt.Sprint(i) {
			t.Errorf("k%d is %q, %v", i, got, err)
		}
	}
	if _, err := TOML([]byte(text.String() + "k0 = 1")); err == nil {
		t.Error("a repeated key was accepted")
	}
}
