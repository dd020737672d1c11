// Package queuetest gives tests a PostgreSQL database of their own.
package queuetest

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // registers the "pgx" driver
)

const variable = "WHEELWATCH_TEST_DATABASE_URL"

// Postgres creates an empty database and returns its URL. Without the server
// that `.ci/postgres start` runs, it skips the test, or fails it when strict.
func Postgres(tb testing.TB) string {
	tb.Helper()
	server := os.Getenv(variable)
	if server == "" {
		if os.Getenv("WHEELWATCH_TEST_STRICT") != "" {
			tb.Fatal(variable + " is not set")
		}
		tb.Skip(variable + " is not set; `.ci/postgres start` prints one")
	}
	address, err := url.Parse(server)
	if err != nil {
		tb.Fatal(err)
	}
	admin, err := sql.Open("pgx", server)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { admin.Close() })
	name := "test_" + strings.ToLower(rand.Text())
	if _, err := admin.Exec("CREATE DATABASE " + name); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if _, err := admin.Exec("DROP DATABASE " + name + " WITH (FORCE)"); err != nil {
			tb.Error(err)
		}
	})
	address.Path = name
	return address.String()
}
