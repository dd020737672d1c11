package specifier

import (
	"strings"
	"testing"
)

func TestParsePoetry(t *testing.T) {
	for text, want := range map[string]Set{
		"^6.1": ">=6.1,<7", "^0.2.3": ">=0.2.3,<0.3", "^0.0.3": ">=0.0.3,<0.0.4", "^0.0": ">=0.0,<0.1", "^0": ">=0,<1",
		"~6.1": ">=6.1,<6.2", "~6": ">=6,<7", "~6.1.2": ">=6.1.2,<6.2", "~=6.1": "~=6.1", "^7.0.0-alpha.1": ">=7.0.0a1,<8",
		"^1!2.0": ">=1!2.0,<1!3", "6.1.0": "==6.1.0", "=6.1": "==6.1", "6.*": "==6.*", "6.x": "==6.*", "*": "", "": "",
		">= 6 < 7": ">=6,<7", ">=6, != 6.1": ">=6,!=6.1", "^6 || ^7": ">=6,<7 || >=7,<8", "6.0|*": "",
	} {
		if got, err := ParsePoetry(text); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"latest", ">=", "^^6", "^99999999999999999999", strings.Repeat("1||", 17)} {
		if got, err := ParsePoetry(text); err == nil {
			t.Errorf("%q was read as %q", text, got)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"6", "=6", "==", "=>6", "~=6", "^6", ">=6 <7", "==6.0 --pre", "==${V}", strings.Repeat(">=1,", 200)} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%q was read as %q", text, got)
		}
	}
}

func TestKey(t *testing.T) {
	for _, group := range [][]string{{"7", "7.0", "7.0.0"}, {"7a1", "7.0.0a1"}, {"7.post0", "7.0.post0"}} {
		for _, version := range group {
			if Key(version) != Key(group[0]) {
				t.Errorf("%s and %s differ", version, group[0])
			}
		}
	}
	if Key("7.10") == Key("7.1") || Key("70") == Key("7") || Key("7.0.post0") == Key("7") {
		t.Error("different versions share a key")
	}
}

func TestIntersect(t *testing.T) {
	if got := Intersect("<7 || >=8", "", "!=6.1", "==6.* || ==8.*"); got != "==6.*,<7,!=6.1 || ==8.*,<7,!=6.1 || >=8,==6.*,!=6.1 || >=8,==8.*,!=6.1" {
		t.Errorf("got %q", got)
	}
}
