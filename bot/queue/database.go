package queue

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"modernc.org/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	postgresConnections = 10
	// migrationLock is an advisory lock's arbitrary number.
	migrationLock = 0x776865656c
)

// database is SQLite or PostgreSQL. Both go through database/sql, so that every
// query is written once.
type database struct {
	*sql.DB
	driver  riverdriver.Driver[*sql.Tx]
	dialect goose.Dialect
	// now is SQL for the database's own clock, in Unix milliseconds.
	now string
	// listener is set for PostgreSQL, and batch for SQLite.
	listener *pgxpool.Pool
	batch    *batch
}

func openSQLite(dir string) (*database, error) {
	path, err := filepath.Abs(filepath.Join(dir, "wheelwatch.db"))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// SQLite would make the file readable by all, and gives its journal the same mode.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(5000)", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)"},
	}.Encode()}
	connector, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(preparingConnector{connector})
	// River's driver asks for one connection. A query made outside a transaction
	// that is still open therefore deadlocks.
	pool.SetMaxOpenConns(1)
	return &database{
		DB: pool, driver: riversqlite.New(pool), dialect: goose.DialectSQLite3, batch: &batch{},
		now: "unixepoch() * 1000",
	}, nil
}

func openPostgres(ctx context.Context, address string) (*database, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		// The parser's own message quotes the address, and may miss its password.
		return nil, errors.New("the database URL is not of the form postgres://USER:PASSWORD@HOST/DATABASE, or one of its options is wrong")
	}
	listener, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	pool := stdlib.OpenDB(*config.ConnConfig)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	return &database{
		DB: pool, driver: riverdatabasesql.NewWithPgxListener(pool, listener), dialect: goose.DialectPostgres, listener: listener,
		now: "CAST(extract(epoch FROM now()) * 1000 AS BIGINT)",
	}, nil
}

func (d *database) close() error {
	if d.listener != nil {
		d.listener.Close()
	}
	return d.Close()
}

// migrate brings River's tables and ours up to date.
func (d *database) migrate(ctx context.Context, logger *slog.Logger) error {
	if d.dialect == goose.DialectPostgres {
		// Replicas start together, and River's migrator takes no lock.
		lock, err := d.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer lock.Rollback() //nolint:errcheck // it holds only the lock
		if _, err := lock.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, migrationLock); err != nil {
			return err
		}
	}
	migrator, err := rivermigrate.New(d.driver, &rivermigrate.Config{Logger: logger})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	// Migrate passes over versions that it does not know, which this does not.
	if _, err := migrator.ExistingVersions(ctx); err != nil {
		return fmt.Errorf("its job tables are newer than this program; run the newer wheelwatch: %w", err)
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(d.dialect, d.DB, files, goose.WithTableName("wheelwatch_migrations"))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		return fmt.Errorf("its schema is version %d and this program knows only %d; run the newer wheelwatch", stored, known)
	}
	return err
}

// collect reads one value from each row of a query.
func collect[T any](rows *sql.Rows, err error, fields func(*T) []any) ([]T, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		if err := rows.Scan(fields(&value)...); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}
