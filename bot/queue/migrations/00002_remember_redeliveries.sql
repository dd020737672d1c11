-- +goose Up

-- A delivery that failed, and that no later attempt has settled.
CREATE TABLE redeliveries (
    guid       TEXT   NOT NULL PRIMARY KEY,
    -- GitHub's ID of one of its attempts.
    attempt_id BIGINT NOT NULL,
    failed_at  BIGINT NOT NULL,
    -- How often it was asked for again, and when it may be next.
    asked      BIGINT NOT NULL DEFAULT 0,
    due_at     BIGINT NOT NULL DEFAULT 0
);

-- +goose Down
DROP TABLE redeliveries;
