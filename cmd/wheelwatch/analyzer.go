package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"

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

// newAnalyzer takes nil for no progress.
func (f analyzerFlags) newAnalyzer(progress index.Progress) (*analyzer.Analyzer, error) {
	options := analyzer.Options{
		IndexURL: f.IndexURL, DataDir: f.DataDir, Progress: progress,
		CacheSize: int64(f.CacheMB) * mebibyte, MemoryBudget: int64(f.MemoryMB) * mebibyte,
	}
	if f.PrivateIndexes != "" {
		var err error
		if options.PrivateIndexes, err = index.ReadPrivate(f.PrivateIndexes); err != nil {
			return nil, err
		}
	}
	return analyzer.New(options)
}
