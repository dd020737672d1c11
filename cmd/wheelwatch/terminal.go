package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/templates"
)

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func terminal(codeDir string) templates.Terminal {
	return templates.Terminal{Color: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "", CodeDir: codeDir}
}

// downloadProgress returns nil unless standard error is a terminal.
func downloadProgress() index.Progress {
	if !isTerminal(os.Stderr) {
		return nil
	}
	return new(downloadBar).add
}

// downloadBar shows the downloads under way as one bar, since several would
// overwrite each other.
type downloadBar struct {
	mutex  sync.Mutex
	bar    *progressbar.ProgressBar
	active int
}

func (d *downloadBar) add(filename string, size int64) io.WriteCloser {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.active++; d.active == 1 {
		d.bar = progressbar.NewOptions64(size,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(filename),
			progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(20), progressbar.OptionSetPredictTime(false),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0))
	} else if size > 0 && d.bar.GetMax64() > 0 {
		d.bar.AddMax64(size)
	}
	return d
}

// Write never fails a download, even when more arrives than was announced.
func (d *downloadBar) Write(data []byte) (int, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	_ = d.bar.Add(len(data))
	return len(data), nil
}

func (d *downloadBar) Close() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.active--; d.active == 0 {
		return d.bar.Finish()
	}
	return nil
}
