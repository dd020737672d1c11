package index_test

import (
	"context"
	"crypto/md5"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestADamagedDownloadAccusesNoRelease(t *testing.T) {
	demo := releasetest.Release{Name: "pulumi-demo", Version: "1.0.0"}
	for _, write := range []func(string) (string, error){demo.WriteWheel, demo.WriteSdist} {
		path, err := write(t.TempDir())
		must(t, err)
		whole, err := os.ReadFile(path)
		must(t, err)
		for damaged, cause := range map[string]string{
			string(whole[:len(whole)/2]): "only part of the file", "": "only part of the file", "\n<!DOCTYPE html><title>Sign in</title>": "a web page",
		} {
			for _, fragment := range []string{"", fmt.Sprintf("#sha256=%x", sha256.Sum256(whole))} {
				for _, failures := range []int32{1, 2} {
					var requests atomic.Int32
					address := serve(t, withPage(filepath.Base(path)+fragment, func(w http.ResponseWriter, _ *http.Request) {
						w.(http.Flusher).Flush() // so that the reply has no Content-Length
						if requests.Add(1) <= failures {
							fmt.Fprint(w, damaged)
						} else {
							_, _ = w.Write(whole)
						}
					}))
					download, err := newDownloader(t).Fetch(t.Context(), release(t, address, "1.0.0")[0])
					healed := err == nil && download.SHA256 == fmt.Sprintf("%x", sha256.Sum256(whole))
					putOff := errors.Is(err, index.ErrUnavailable) && strings.Contains(err.Error(), cause)
					if download.Mismatch || (failures == 1 && !healed) || (failures == 2 && !putOff) {
						t.Errorf("%s%.8s with %s, %d times: got %+v, %v", filepath.Base(path), fragment, cause, failures, download, err)
					}
				}
			}
		}
	}
}

func TestAWrongHashCountsOnlyIfItRepeats(t *testing.T) {
	var requests atomic.Int32
	address := serve(t, withPage(wheelName+"#sha256="+contentHash, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "error ", requests.Add(1))
	}))
	if download, err := newDownloader(t).Fetch(t.Context(), release(t, address, "1.0.0")[0]); !errors.Is(err, index.ErrUnavailable) {
		t.Errorf("got %+v, %v", download, err)
	}
}

func TestTheCacheIsDeletedDuringADownload(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	address := serve(t, withPage(wheelName+"#sha256="+contentHash, func(w http.ResponseWriter, _ *http.Request) {
		if err := os.RemoveAll(dir); err != nil {
			t.Error(err)
		}
		fmt.Fprint(w, content)
	}))
	download, err := (&index.Downloader{Cache: cache.New(dir, 1<<20)}).Fetch(t.Context(), release(t, address, "1.0.0")[0])
	if text, _ := os.ReadFile(download.Path); err != nil || string(text) != content {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestAnUnwritableCacheIsNamedWithoutItsPath(t *testing.T) {
	obstacle := filepath.Join(t.TempDir(), "private-path")
	must(t, os.WriteFile(obstacle, nil, 0o600))
	file := release(t, serve(t, withPage(wheelName, reply("application/zip", content))), "1.0.0")[0]
	_, err := (&index.Downloader{Cache: cache.New(filepath.Join(obstacle, "cache"), 1<<20)}).Fetch(t.Context(), file)
	if !errors.Is(err, cache.ErrUnwritable) || errors.Is(err, index.ErrUnavailable) || strings.Contains(err.Error(), "private-path") {
		t.Errorf("got %v", err)
	}
}

func TestAFileWithoutASHA256IsDownloadedOnce(t *testing.T) {
	for _, proof := range []string{"etag", "md5", "nothing"} {
		var downloads atomic.Int32
		var served atomic.Value
		served.Store(content)
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			digest := fmt.Sprintf("%x", md5.Sum([]byte(served.Load().(string))))
			link := wheelName + map[string]string{"md5": "#md5=" + digest}[proof]
			withPage(link, func(w http.ResponseWriter, r *http.Request) {
				if proof == "etag" {
					w.Header().Set("ETag", digest)
				}
				if r.Header.Get("If-None-Match") == digest {
					w.WriteHeader(http.StatusNotModified)
					return
				}
				downloads.Add(1)
				fmt.Fprint(w, served.Load())
			})(w, r)
		})
		set, err := index.NewSet(address, nil, index.UserSettings{})
		must(t, err)
		selected, err := set.Select("pulumi-demo", "", index.Repository{})
		must(t, err)
		dir := t.TempDir()
		review := func(fresh bool) string {
			project, err := selected.Project(t.Context(), "pulumi-demo", fresh)
			must(t, err)
			file, err := project.File(wheelName)
			must(t, err)
			download, err := (&index.Downloader{Cache: cache.New(dir, 1<<20)}).Fetch(t.Context(), file)
			must(t, err)
			text, err := os.ReadFile(download.Path)
			must(t, err)
			return string(text)
		}
		if first, second := review(false), review(false); first != content || second != content || downloads.Load() != 1 {
			t.Errorf("%s: two reviews took %d downloads", proof, downloads.Load())
		}
		// With nothing to go by, only a review that asks afresh sees a replaced file at once.
		served.Store("replaced")
		if got := review(proof == "nothing"); got != "replaced" {
			t.Errorf("%s: a replaced file reads as %q", proof, got)
		}
	}
}

func TestATokenThatExpiresIsReadAgain(t *testing.T) {
	tokenFile := filepath.Join(t.TempDir(), "private-path")
	for _, key := range []string{"password_file: " + tokenFile, "password_command: [issue, token]"} {
		var valid atomic.Value
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if user, password, _ := r.BasicAuth(); user != "aws" || password != valid.Load() {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			withPage(wheelName, nil)(w, r)
		})
		filename := filepath.Join(t.TempDir(), "indexes.yml")
		must(t, os.WriteFile(filename, []byte("indexes:\n- url: "+address+"\n  username: aws\n  "+key), 0o600))
		runs := 0
		private, err := index.ReadPrivate(filename, func(context.Context, []string) (string, error) {
			runs++
			text, _ := os.ReadFile(tokenFile)
			return string(text), nil
		})
		must(t, err)
		set, err := index.NewSet(address, private, index.UserSettings{})
		must(t, err)
		selected, err := set.Select("pulumi-demo", "", index.Repository{})
		must(t, err)
		for _, token := range []string{"first", "first", "second"} {
			valid.Store(token)
			must(t, os.WriteFile(tokenFile, []byte(token+"\r\n"), 0o600))
			_, err := selected.Project(t.Context(), "pulumi-demo", false)
			must(t, err)
		}
		if strings.Contains(key, "command") && runs != 2 {
			t.Errorf("two tokens took %d runs", runs)
		}

		valid.Store("third")
		must(t, os.Remove(tokenFile))
		_, err = selected.Project(t.Context(), "pulumi-demo", false)
		if !errors.Is(err, index.ErrUnavailable) || !strings.Contains(err.Error(), "password could not be read") ||
			strings.Contains(err.Error(), "private-path") || strings.Contains(err.Error(), address) {
			t.Errorf("with no token, got %v", err)
		}
	}
}

func TestDevpisShortAddress(t *testing.T) {
	for name, toOthers := range map[string]http.HandlerFunc{
		"a mirror":       http.NotFound,
		"its own JSON":   reply("application/json", `{"result": {"1.0.0": {}}, "type": "projectconfig"}`),
		"its web plugin": reply("text/html", `<a href="/root/dev/pulumi-demo/1.0.0">1.0.0</a>`),
	} {
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Devpi-Server-Version", "6")
			if r.URL.Path == "/root/dev/+simple/pulumi-demo/" {
				withPage(wheelName, nil)(w, r)
			} else {
				toOthers(w, r)
			}
		})
		if project, err := list(t, address+"/root/dev"); err != nil || len(project.Candidates("")) != 1 {
			t.Errorf("%s: got %+v, %v", name, project, err)
		}
	}
}

func TestWhatAPageSaysOfItsFiles(t *testing.T) {
	address := serve(t, reply("application/json", `{"project-status": {"status": "archived", "reason": "moved"}, "files": [
		{"filename": "pulumi_demo-1.0.tar.gz", "url": "x", "yanked": "", "requires-python": ">=3.8"},
		{"filename": "pulumi_demo-2.0.tar.gz", "url": "x", "yanked": null, "requires-python": ">=3.9.2"},
		{"filename": "pulumi_demo-4.0.tar.gz", "url": "x", "requires-python": ">=3.12"},
		{"filename": "pulumi_demo-5.0.tar.gz", "url": "x", "requires-python": "nonsense"}]}`))
	project, err := list(t, address)
	must(t, err)
	for python, want := range map[string]string{
		"": "[1.0 2.0 4.0 5.0]", ">=3.8": "[1.0 2.0 4.0 5.0]", "==3.9.*": "[1.0 2.0 5.0]", "==3.9.1": "[1.0 5.0]", "<3.9 || ==3.10.*": "[1.0 2.0 5.0]",
	} {
		if got := fmt.Sprint(project.Candidates(python)); got != want {
			t.Errorf("Python %q can install %s, want %s", python, got, want)
		}
	}
	if project.Retired != "archived" || project.RetiredReason != "moved" {
		t.Errorf("got %+v", project)
	}
	if _, err := project.Release("3.0"); !errors.Is(err, index.ErrNotFound) || !strings.Contains(err.Error(), "later releases; it may have been deleted or quarantined") {
		t.Errorf("a release that is hidden gave %v", err)
	}

	project, err = list(t, serve(t, reply("text/html", `<meta name="pypi:project-status" content="deprecated">
		<meta name="pypi:project-status-reason" content="use &lt;x&gt;"><a href="`+wheelName+`" data-requires-python="&gt;=3.12">x</a>`)))
	if err != nil || project.Retired != "deprecated" || project.RetiredReason != "use <x>" || len(project.Candidates("<3.12")) != 0 {
		t.Errorf("got %+v, %v", project, err)
	}
}
