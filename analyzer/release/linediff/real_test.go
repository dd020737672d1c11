package linediff

import (
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// upgrades are large real ones: a minor release that touches nearly every file,
// and a major one that rewrites them.
var upgrades = []struct{ name, oldVersion, newVersion string }{
	{"pulumi-gcp", "8.39.0", "8.40.0"},
	{"pulumi-cloudflare", "5.49.1", "6.0.0"},
}

// changedTexts returns both sides of each file that may have changed, by path.
func changedTexts(tb testing.TB, name string, versions ...string) map[string][2][]byte {
	tb.Helper()
	var releases [2]*wheel.Release
	for i, version := range versions {
		release, err := wheel.Open(releasetest.Real(tb, name, version))
		if err != nil {
			tb.Fatal(err)
		}
		defer release.Close()
		releases[i] = release
	}
	texts := map[string][2][]byte{}
	for _, pair := range wheel.Pairs(releases[0], releases[1]) {
		if pair.Identical() {
			continue
		}
		oldText, oldErr := pair.Old.Read(nil)
		newText, err := pair.New.Read(nil)
		if oldErr != nil || err != nil {
			tb.Fatal(oldErr, err)
		}
		texts[pair.Path()] = [2][]byte{oldText, newText}
	}
	return texts
}

func TestRealUpgradesAreExact(t *testing.T) {
	for _, u := range upgrades {
		for path, text := range changedTexts(t, u.name, u.oldVersion, u.newVersion) {
			if checkDiff(t, text[0], text[1], 3).Approximate {
				t.Errorf("%s is approximate", path)
			}
		}
	}
}

func BenchmarkCount(b *testing.B) {
	benchmarkUpgrades(b, func(oldText, newText []byte) { Count(oldText, newText) })
}

func BenchmarkHunks(b *testing.B) {
	benchmarkUpgrades(b, func(oldText, newText []byte) { Hunks(oldText, newText, 3) })
}

func benchmarkUpgrades(b *testing.B, diff func(oldText, newText []byte)) {
	for _, u := range upgrades {
		b.Run(u.name, func(b *testing.B) {
			texts := changedTexts(b, u.name, u.oldVersion, u.newVersion)
			b.ReportAllocs()
			for b.Loop() {
				for _, text := range texts {
					diff(text[0], text[1])
				}
			}
		})
	}
}
