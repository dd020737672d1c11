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
	name := "test_" + strings.ToLower(rand.Text())
	administer(tb, "CREATE DATABASE "+name)
	tb.Cleanup(func() { administer(tb, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = name
	return address.String()
}

// Disconnect cuts off everyone from a database that Postgres made, until restore.
func Disconnect(tb testing.TB, databaseURL string) (restore func()) {
	tb.Helper()
	address, err := url.Parse(databaseURL)
	if err != nil {
		tb.Fatal(err)
	}
	name := strings.TrimPrefix(address.Path, "/")
	administer(tb, "ALTER DATABASE "+name+" ALLOW_CONNECTIONS false")
	administer(tb, "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = $1", name)
	return func() { administer(tb, "ALTER DATABASE "+name+" ALLOW_CONNECTIONS true") }
}

func administer(tb testing.TB, statement string, arguments ...any) {
	tb.Helper()
	admin, err := sql.Open("pgx", os.Getenv(variable))
	if err != nil {
		tb.Fatal(err)
	}
	defer admin.Close()
	if _, err := admin.Exec(statement, arguments...); err != nil {
		tb.Fatal(err)
	}
}
