package wheel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

func named(names string) (entries []entry) {
	for name := range strings.FieldsSeq(names) {
		entries = append(entries, entry{name: name})
	}
	return entries
}

func TestFilesPairByWhereTheyAreInstalled(t *testing.T) {
	sdist := mustRead(t, sdistName, sdistOf(t, append(named(`demo-1.0/setup.py demo-1.0/tests/__init__.py
		demo-1.0/src/demo/__init__.py demo-1.0/src/demo/gone.py demo-1.0/src/demo.egg-info/top_level.txt`), sdistInfo)...))
	wheel := mustRead(t, "demo-2.0-py3-none-any.whl", zipOf(t, append(named(`demo-2.0.data/purelib/demo/__init__.py
		demo/ demo/new.py demo-2.0.data/scripts/tool demo-2.0.dist-info/top_level.txt`),
		entry{name: "demo-2.0.dist-info/METADATA", content: "Name: demo\nVersion: 2.0\n"})...))

	describe := func(f *File) string {
		if f == nil {
			return "-"
		}
		return [...]string{Library: "library", Info: "info", Data: "data", Source: "source"}[f.Area] + ":" + f.Name
	}
	var got []string
	for _, pair := range Pairs(sdist, wheel) {
		got = append(got, fmt.Sprint(pair.Path(), " ", describe(pair.Old), " ", describe(pair.New)))
	}
	want := []string{
		"demo-2.0.data/scripts/tool - data:demo-2.0.data/scripts/tool",
		"demo-2.0.dist-info/METADATA info:PKG-INFO info:demo-2.0.dist-info/METADATA",
		"demo-2.0.dist-info/top_level.txt info:src/demo.egg-info/top_level.txt info:demo-2.0.dist-info/top_level.txt",
		"demo/__init__.py library:src/demo/__init__.py library:demo-2.0.data/purelib/demo/__init__.py",
		"demo/gone.py library:src/demo/gone.py -",
		"demo/new.py - library:demo/new.py",
		"setup.py source:setup.py -",
		"tests/__init__.py source:tests/__init__.py -",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got := len(Pairs(nil, wheel)); got != len(wheel.Files) {
		t.Errorf("with no old release there are %d pairs", got)
	}
}

func TestIdenticalNeedsMoreThanTheChecksum(t *testing.T) {
	// These two words have one CRC-32.
	const word, twin = "plumless", "buckeroo"
	for filename, build := range map[string]func(content string) []byte{
		wheelName: func(content string) []byte {
			return storedZipOf(t, wheelInfo, entry{name: "demo/a.py", content: content})
		},
		sdistName: func(content string) []byte {
			return sdistOf(t, sdistInfo, entry{name: "demo-1.0/demo/a.py", content: content})
		},
	} {
		file := func(content string) *File { return mustRead(t, filename, build(content)).File("demo/a.py") }
		if !(Pair{file(word), file(word)}).Identical() || (Pair{file(word), file(twin)}).Identical() {
			t.Errorf("%s: Identical is wrong", filename)
		}
		content, err := file(twin).Read(make([]byte, 100))
		if err != nil || string(content) != twin {
			t.Errorf("%s: read %q, %v", filename, content, err)
		}
	}
}

func TestMetadata(t *testing.T) {
	want := Metadata{Name: "demo", Version: "1.0", RequiresPython: ">=3.9", Requires: []string{"a >=1", "b"}, Path: wheelInfo.name}
	const text = "Name: demo\nVersion: 1.0\nrequires-python:>=3.9 \nRequires-Dist: a\n >=1\nREQUIRES-DIST: b\n\nRequires-Dist: prose\n"
	for name, variant := range map[string]string{
		"LF": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"), "BOM": "\ufeff" + text,
	} {
		got := mustRead(t, wheelName, zipOf(t, entry{name: wheelInfo.name, content: variant})).Metadata
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAnOldSdistListsItsDependenciesInEggInfo(t *testing.T) {
	requires := entry{name: "demo-1.0/demo.egg-info/requires.txt", content: "a>=1\n\n[:os_name == 'nt']\nb\n[dev]\nc\n[dev:os_name == 'nt']\nd\n"}
	want := []string{"a>=1", "b ; os_name == 'nt'", `c ; extra == "dev"`, `d ; (os_name == 'nt') and extra == "dev"`}
	for filename, data := range map[string][]byte{sdistName: sdistOf(t, sdistInfo, requires), "demo-1.0.zip": zipOf(t, sdistInfo, requires)} {
		if diff := cmp.Diff(want, mustRead(t, filename, data).Metadata.Requires); diff != "" {
			t.Errorf("%s: %s", filename, diff)
		}
	}
}

func openReal(tb testing.TB, name, version string) *Release {
	tb.Helper()
	release, err := Open(releasetest.Real(tb, name, version))
	must(tb, err)
	tb.Cleanup(func() { must(tb, release.Close()) })
	return release
}

func checkReal(t *testing.T, name, version, path string) {
	t.Helper()
	release := openReal(t, name, version)
	if len(release.Ambiguities) > 0 || release.Metadata.Version != version || len(release.Metadata.Requires) < 3 {
		t.Errorf("%s: %+v, %+v", name, release.Metadata, release.Ambiguities)
	}
	if content, err := release.File(path).Read(nil); err != nil || !strings.HasPrefix(string(content), "# coding=utf-8") {
		t.Errorf("%s: read %.20q, %v", path, content, err)
	}
}

func TestRealReleases(t *testing.T) {
	checkReal(t, "pulumi-linode", "5.4.0", "pulumi_linode/user.py")
	checkReal(t, "pulumi-kubernetes", "3.30.2", "pulumi_kubernetes/core/v1/Pod.py")
}

func TestTheLargestProviderIsWithinTheLimits(t *testing.T) {
	releasetest.Full(t)
	checkReal(t, "pulumi-azure-native", "2.92.3", "pulumi_azure_native/awsconnector/v20241201/_inputs.py")
}

func BenchmarkOpen(b *testing.B) {
	for _, release := range [][2]string{{"pulumi-azure-native", "2.92.3"}, {"pulumi-kubernetes", "3.30.2"}} {
		b.Run(release[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				openReal(b, release[0], release[1])
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	release := openReal(b, "pulumi-gcp", "8.40.0")
	b.SetBytes(release.Size)
	b.ReportAllocs()
	var buf []byte
	for b.Loop() {
		for _, file := range release.Files {
			var err error
			buf, err = file.Read(buf)
			must(b, err)
		}
	}
}
