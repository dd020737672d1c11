package queue

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/riverqueue/river/rivermigrate"
)

func TestRiversSchemaIsTheOneThatOurQueriesKnow(t *testing.T) {
	const known = 8
	onEachDatabase(t, func(c cluster) {
		migrator, err := rivermigrate.New(c.open(nil).db.driver, nil)
		c.must(err)
		for _, migration := range migrator.AllVersions() {
			if migration.Version > known {
				c.Errorf("River has a new migration. Check the queries in rivertable.go against it, then raise `known` to %d:\n%s",
					migration.Version, migration.SQLUp)
			}
		}
	})
}

func TestOneFileHoldsAllSQLOnRiversTables(t *testing.T) {
	paths, err := filepath.Glob("*.go")
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(path, "_test.go") && strings.Contains(string(source), " river_") != (path == "rivertable.go") {
			t.Errorf("%s: SQL on River's tables belongs in rivertable.go", path)
		}
	}
}
