package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/alecthomas/kong"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

const mebibyte = 1 << 20

// dataFlags name the one folder that wheelwatch writes to.
type dataFlags struct {
	DataDir string `env:"WHEELWATCH_DATA_DIR" default:"${data_dir}" placeholder:"DIR" help:"Folder for the cache, the App's credentials and its queue (default: ${default})."`
}

// analyzerFlags are shared by every command that compares releases.
type analyzerFlags struct {
	dataFlags
	IndexURL       string `env:"WHEELWATCH_INDEX_URL" placeholder:"URL" help:"Package index to use in place of the public one."`
	PrivateIndexes string `env:"WHEELWATCH_PRIVATE_INDEXES" placeholder:"FILE" help:"YAML file that lists private indexes."`
	CacheMB        uint32 `env:"WHEELWATCH_CACHE_MB" default:"${cache_mb}" help:"Size of the cache of releases and comparisons."`
	MemoryMB       uint32 `env:"WHEELWATCH_MEMORY_MB" default:"${memory_mb}" help:"Memory for the releases, source and reports in use at one time."`

	// notes are off unless a command sets them.
	notes analyzer.NotesOptions
}

func analyzerDefaults() kong.Vars {
	// With no home folder the path is relative, and so starts from the current one.
	home, _ := os.UserHomeDir()
	return kong.Vars{
		"data_dir":  filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "wheelwatch"),
		"cache_mb":  strconv.Itoa(analyzer.DefaultCacheSize / mebibyte),
		"memory_mb": strconv.Itoa(analyzer.DefaultMemoryBudget / mebibyte),
	}
}

// newAnalyzer returns the analyzer of a command that a person runs. Their own pip
// and uv settings apply. Progress may be nil.
func (f analyzerFlags) newAnalyzer(progress index.Progress) (*analyzer.Analyzer, error) {
	return f.analyzerWith(analyzer.Options{UserSettings: index.ReadUserSettings(os.Getenv, "/etc"), Progress: progress, OneRun: true})
}

// newServerAnalyzer returns one that knows only the indexes which the flags name,
// since those of the server's account would be open to every repository.
func (f analyzerFlags) newServerAnalyzer() (*analyzer.Analyzer, error) {
	return f.analyzerWith(analyzer.Options{})
}

// analyzerWith adds what the flags say to some options.
func (f analyzerFlags) analyzerWith(options analyzer.Options) (*analyzer.Analyzer, error) {
	options.IndexURL, options.DataDir, options.Notes = f.IndexURL, f.DataDir, f.notes
	options.CacheSize, options.MemoryBudget = int64(f.CacheMB)*mebibyte, int64(f.MemoryMB)*mebibyte
	if f.PrivateIndexes != "" {
		var err error
		if options.PrivateIndexes, err = index.ReadPrivate(f.PrivateIndexes, runPasswordCommand); err != nil {
			return nil, err
		}
	}
	return analyzer.New(options)
}

// runPasswordCommand runs the operator's password_command. Why it failed goes to
// the log alone, as the error may reach a comment.
func runPasswordCommand(ctx context.Context, command []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Stderr, process.WaitDelay = os.Stderr, time.Second
	password, err := process.Output()
	if err != nil {
		slog.Error("password_command failed", "program", command[0], "error", err)
		return "", errors.New("password_command failed; wheelwatch's log says why")
	}
	return string(password), nil
}
