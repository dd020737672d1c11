package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

// acts runs the demo and splits its output at the headings.
func acts(t *testing.T, releases ...string) []string {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), options{Releases: releases}, &out); err != nil {
		t.Fatal(err)
	}
	return strings.Split(out.String(), "==> ")[1:]
}

func wantActs(t *testing.T, acts []string, want ...[]string) {
	t.Helper()
	if len(acts) != len(want) {
		t.Fatalf("got %d acts, want %d:\n%s", len(acts), len(want), acts)
	}
	for i, phrases := range want {
		for _, phrase := range phrases {
			if !strings.Contains(acts[i], phrase) {
				t.Errorf("%q is missing from:\n%s", phrase, acts[i])
			}
		}
	}
}

func TestTheSampleIsPlannedHitAndFixed(t *testing.T) {
	t.Parallel()
	told := acts(t)
	wantActs(t, told,
		[]string{"pulumi-depot 5.0.0", "enable_non_ssl_port=False"},
		[]string{"wheelwatch plan", "5.1.0", "6.0.0 breaks 1 line"},
		[]string{"Breaks 1 line", "Potentially problematic release", "__main__.py#L5", "Check run: failure"},
		[]string{"wheelwatch fix", "Mended 1 line", "+    non_ssl_port_enabled=False)"},
		[]string{"Nothing in this repository is affected", "Check run: success"},
		[]string{"Reaction: eyes", "Check run: success"})
	if strings.Contains(told[4], "__main__.py") {
		t.Errorf("the fixed program is still blamed:\n%s", told[4])
	}
}

func TestTwoRealWheels(t *testing.T) {
	t.Parallel()
	wantActs(t, acts(t, releasetest.Real(t, "pulumi-linode", "5.2.0"), releasetest.Real(t, "pulumi-linode", "5.4.0")),
		[]string{"pulumi-linode from 5.2.0 to 5.4.0", "Nothing in this repository is affected", "Check run: success"},
		[]string{"Reaction: eyes"})
}

func TestServeShowsTheDiffPage(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(run(ctx, options{Serve: true}, writer)) }()
	lines := bufio.NewScanner(reader)
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), "http://") {
			break
		}
	}

	response, err := http.Get(lines.Text())
	if err != nil {
		t.Fatal(err, lines.Err())
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK || !strings.Contains(string(page), "pulumi_depot/cache.py") {
		t.Errorf("%s: %s", response.Status, page)
	}
	stop()
	if _, err := io.ReadAll(reader); err != nil {
		t.Error(err)
	}
}

func TestWrongFilesAreExplained(t *testing.T) {
	build := func(name, version string) string {
		path, err := releasetest.Release{Name: name, Version: version}.WriteWheel(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	for want, releases := range map[string][]string{
		"two release files":     {build("pulumi-a", "1")},
		"of one package":        {build("pulumi-a", "1"), build("pulumi-b", "2")},
		"not a Pulumi provider": {build("other", "1"), build("other", "2")},
		"main.go":               {build("pulumi-a", "1"), "main.go"},
	} {
		if err := run(t.Context(), options{Releases: releases}, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
