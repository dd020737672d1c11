-- One set of migrations serves SQLite and PostgreSQL. Times are Unix milliseconds.

-- +goose Up

-- A subject is a pull request or a merge group. Whoever changes its requests or
-- its job locks this row first.
CREATE TABLE subjects (
    repository_id   BIGINT NOT NULL,
    name            TEXT   NOT NULL,
    installation_id BIGINT NOT NULL,
    repository      TEXT   NOT NULL,
    requested_at    BIGINT NOT NULL,
    -- The sequence numbers of the newest request, and of the newest in state.
    want            BIGINT NOT NULL,
    done            BIGINT NOT NULL DEFAULT 0,
    -- The River job that owes work, if any is owed.
    job_id          BIGINT,
    -- Counts runs. Only the newest may save.
    run             BIGINT NOT NULL DEFAULT 0,
    finished_run    BIGINT NOT NULL DEFAULT 0,
    head            TEXT   NOT NULL DEFAULT '',
    state           TEXT   NOT NULL DEFAULT '{}',
    PRIMARY KEY (repository_id, name)
);
CREATE INDEX subjects_by_head ON subjects (repository_id, head);
CREATE INDEX subjects_owed ON subjects (installation_id) WHERE job_id IS NOT NULL;

-- A request outlives its handling, so that a second delivery is recognised.
CREATE TABLE requests (
    repository_id BIGINT NOT NULL,
    name          TEXT   NOT NULL,
    identity      TEXT   NOT NULL,
    sequence      BIGINT NOT NULL,
    delivery      TEXT   NOT NULL,
    received_at   BIGINT NOT NULL,
    data          TEXT   NOT NULL,
    PRIMARY KEY (repository_id, name, identity),
    FOREIGN KEY (repository_id, name) REFERENCES subjects ON DELETE CASCADE
);
CREATE INDEX requests_in_order ON requests (repository_id, name, sequence);

CREATE TABLE pauses (
    installation_id BIGINT NOT NULL PRIMARY KEY,
    ends_at         BIGINT NOT NULL
);

CREATE TABLE nodes (
    id      TEXT   NOT NULL PRIMARY KEY,
    seen_at BIGINT NOT NULL
);

-- How far a recurring scan has come.
CREATE TABLE marks (
    name       TEXT   NOT NULL PRIMARY KEY,
    reached_at BIGINT NOT NULL
);

-- +goose Down
DROP TABLE marks;
DROP TABLE nodes;
DROP TABLE pauses;
DROP TABLE requests;
DROP TABLE subjects;
