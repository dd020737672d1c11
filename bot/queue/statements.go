package queue

import (
	"context"
	"database/sql/driver"
	"errors"
)

// preparingConnector keeps SQLite's statements prepared. Parsing River's long
// queries anew is otherwise most of the time for which the one connection is held.
type preparingConnector struct{ driver.Connector }

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.SessionResetter
	driver.Validator
}

type sqliteStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

func (p preparingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := p.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &preparingConn{sqliteConn: conn.(sqliteConn), idle: map[string]sqliteStmt{}}, nil
}

// preparingConn has no Exec or Query, so database/sql prepares a statement for
// each and closes it after its rows. Closing hands the statement back.
type preparingConn struct {
	sqliteConn
	idle map[string]sqliteStmt
}

// maxIdleStatements is several times the number of distinct queries.
const maxIdleStatements = 256

func (c *preparingConn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	statement, ok := c.idle[query]
	delete(c.idle, query)
	if !ok {
		prepared, err := c.sqliteConn.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		statement = prepared.(sqliteStmt)
	}
	return lentStmt{sqliteStmt: statement, conn: c, query: query}, nil
}

func (c *preparingConn) Close() (err error) {
	for _, statement := range c.idle {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.sqliteConn.Close())
}

type lentStmt struct {
	sqliteStmt
	conn  *preparingConn
	query string
}

func (s lentStmt) Close() error {
	if _, taken := s.conn.idle[s.query]; taken || len(s.conn.idle) >= maxIdleStatements {
		return s.sqliteStmt.Close()
	}
	s.conn.idle[s.query] = s.sqliteStmt
	return nil
}
