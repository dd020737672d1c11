package docstring

import (
	"strings"
	"testing"
)

func TestStatedDefault(t *testing.T) {
	for text, want := range map[string]string{
		"Is it on? Defaults to `true`.":                              "true",
		"The size.\n               Default: 1.5. Other text.":        "1.5",
		`The tier (default is \"basic\").`:                           "basic",
		"The default value is `PT1M` (one minute).":                  "PT1M",
		"Defaults to `30` seconds.":                                  "30",
		"Defaults to `v1.2` if not set.":                             "v1.2",
		"Defaults to `4` for small disks, and to `8` otherwise.":     "",
		"Defaults to `a`. With a second zone, it defaults to `b`.":   "",
		"Defaults to `false.`":                                       "false",
		"Defaults to 10 minutes. (`PT10M`)":                          "",
		"Defaults to the region of the provider.":                    "",
		"Whether this is the default `route`.":                       "",
		"In the next major version, `sku` will default to `plus`.":   "",
		"The other setting, which is called mode, is not a default.": "",
	} {
		if got := statedDefault(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLostValues(t *testing.T) {
	const oldText = "Valid values are `a`, `b`, or `c`."
	for newText, want := range map[string]string{
		"Possible values: `a` and `b`.":                              "c",
		`Possible values: [\"a\"]`:                                   "b c",
		"Valid values are `A`, `b`, `c` and `d`.":                    "",
		"Valid values are `a` and `b`. Old accounts may use `c`.":    "",
		"Valid values are `a`, `b` and any other letter.":            "",
		"Valid values are `a`, `b`, c`.":                             "",
		"Valid values are `true` or `false`.":                        "",
		"For disks, valid values are `a`. Else valid values: `b`":    "",
		"The sku's valid values are `a` and `b`. Old sku's use `c`.": "",
		"See the service's documentation.":                           "",
	} {
		if got := strings.Join(lostValues(oldText, newText), " "); got != want {
			t.Errorf("%q: got %q, want %q", newText, got, want)
		}
	}
}

func TestStatedDeprecation(t *testing.T) {
	for text, want := range map[string]string{
		"!> **WARNING:** _This resource is deprecated._ Use [Pipes](https://docs.example/a.b) instead. More.": "This resource is deprecated. Use Pipes instead.",
		"(DEPRECATED) The tier. It sets the price.":                                                           "(DEPRECATED) The tier.",
		"The runtime. The value `old` is deprecated.":                                                         "",
		"Whether to list deprecated images.":                                                                  "",
		"Deprecated images are listed if this is true.":                                                       "",
		"The tags. The following arguments are deprecated:":                                                   "",
	} {
		if got := statedDeprecation(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestValuesThatAreOnlyRespelled(t *testing.T) {
	for _, c := range []struct {
		a, b                 string
		isSame, isMisspelled bool
	}{
		{"True", "true", true, true},
		{"1.0", "1", true, true},
		{"1.0Gi", "1Gi", true, true},
		{"JBDC", "JDBC", true, true},
		{"Communtity", "Community", false, true},
		{"Standard_GRS", "Standard_ZRS", false, false},
		{"Preemptable", "NotPreemptable", false, false},
		{"POSTGRES_1", "POSTGRES_11", false, false},
		{"12", "21", false, false},
		{"", "a", false, false},
	} {
		if isSameValue(c.a, c.b) != c.isSame || isMisspelling(c.a, c.b) != c.isMisspelled {
			t.Errorf("%q and %q: same %t, misspelled %t", c.a, c.b, isSameValue(c.a, c.b), isMisspelling(c.a, c.b))
		}
	}
}
