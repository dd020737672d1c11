-- A dump of the first release's SQLite database, with work pending. Never change it.
BEGIN TRANSACTION;
CREATE TABLE marks (
    name       TEXT   NOT NULL PRIMARY KEY,
    reached_at BIGINT NOT NULL
);
CREATE TABLE nodes (
    id      TEXT   NOT NULL PRIMARY KEY,
    seen_at BIGINT NOT NULL
);
CREATE TABLE pauses (
    installation_id BIGINT NOT NULL PRIMARY KEY,
    ends_at         BIGINT NOT NULL
);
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
INSERT INTO "requests" VALUES(9,'pull/7','first',1,'first',1798891200000,'{"kind":"recheck"}');
INSERT INTO "requests" VALUES(9,'pull/7','second',2,'second',1798891200000,'{"kind":"changed","head":"bbb"}');
INSERT INTO "requests" VALUES(9,'pull/7','third',3,'third',1798891200000,'{"kind":"accept","comment":{"id":31,"author":"second","created_at":"2027-01-02T12:00:00Z"}}');
INSERT INTO "requests" VALUES(9,'merge-group/ccc','fourth',1,'fourth',1798891200000,'{"kind":"changed","group":{"head_sha":"ccc","head_ref":"gh-readonly-queue/main/pr-7-ddd","base_sha":"ddd","repository_url":"https://github.example/acme/infra","private":true,"destroyed":false}}');
CREATE TABLE river_job (
    id integer PRIMARY KEY AUTOINCREMENT,
    args blob NOT NULL DEFAULT (jsonb('{}')),
    attempt integer NOT NULL DEFAULT 0,
    attempted_at timestamp,
    attempted_by blob, -- json
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors blob, -- json
    finalized_at timestamp,
    kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default',
    state text NOT NULL DEFAULT 'available',
    scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags blob NOT NULL DEFAULT (jsonb('[]')),
    unique_key blob,
    unique_states integer,
    CONSTRAINT finalized_or_finalized_at_null CHECK (
        (finalized_at IS NULL AND state NOT IN ('cancelled', 'completed', 'discarded')) OR
        (finalized_at IS NOT NULL AND state IN ('cancelled', 'completed', 'discarded'))
    ),
    CONSTRAINT priority_in_range CHECK (priority >= 1 AND priority <= 4),
    CONSTRAINT queue_length CHECK (length(queue) > 0 AND length(queue) < 128),
    CONSTRAINT kind_length CHECK (length(kind) > 0 AND length(kind) < 128),
    CONSTRAINT state_valid CHECK (state IN ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled'))
);
INSERT INTO "river_job" VALUES(1,X'CC1DC70D7265706F7369746F72795F69641339476E616D656770756C6C2F37',0,NULL,NULL,'2027-01-02 12:06:33.432',NULL,NULL,'review',25,X'CC26C71272697665723A756E697175655F6E6F6E6365C71035316337313566303937326134383733',1,'default','available','2027-01-02 12:06:33.432',X'0B',X'F678D95E506BD1CFD928FF98D08CC361E989FB203F3E3F6DF42EB7AEA2A3B84A',241);
INSERT INTO "river_job" VALUES(4,X'CC27C70D7265706F7369746F72795F69641339476E616D65C70F6D657267652D67726F75702F636363',0,NULL,NULL,'2027-01-02 12:06:33.447',NULL,NULL,'review',25,X'CC26C71272697665723A756E697175655F6E6F6E6365C71035393432376232366139353039633163',1,'default','available','2027-01-02 12:06:33.447',X'0B',X'320E1C52B8C21381A50CD184660F2F31374F89D3D19180F2C6FACCB06E2623B7',241);
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO "river_migration" VALUES('main',1,'2027-01-02 12:06:33');
INSERT INTO "river_migration" VALUES('main',2,'2027-01-02 12:06:33');
INSERT INTO "river_migration" VALUES('main',3,'2027-01-02 12:06:33');
INSERT INTO "river_migration" VALUES('main',4,'2027-01-02 12:06:33');
INSERT INTO "river_migration" VALUES('main',5,'2027-01-02 12:06:33');
INSERT INTO "river_migration" VALUES('main',6,'2027-01-02 12:06:33');
INSERT INTO "river_migration" VALUES('main',7,'2027-01-02 12:06:33');
INSERT INTO "river_migration" VALUES('main',8,'2027-01-02 12:06:33');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
INSERT INTO "river_notification" VALUES(1,'2027-01-02 12:06:33.432','{"queue": "default"}','river_insert');
INSERT INTO "river_notification" VALUES(2,'2027-01-02 12:06:33.435','{"queue": "default"}','river_insert');
INSERT INTO "river_notification" VALUES(3,'2027-01-02 12:06:33.439','{"queue": "default"}','river_insert');
INSERT INTO "river_notification" VALUES(4,'2027-01-02 12:06:33.447','{"queue": "default"}','river_insert');
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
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
INSERT INTO "subjects" VALUES(9,'pull/7',5,'acme/infra',1798891200000,3,1,1,1,1,'aaa','{"due":true,"retry_at":"2027-01-02T12:01:00Z","failures":2,"fresh":true,"rerun":true,"second_look_at":"2027-01-02T12:00:00Z","delivery":"first","announced_head":"aaa","commands":[{"kind":"recheck","received_at":"2027-01-02T12:00:00Z"}],"reactions":[{"comment_id":30,"content":"+1"}],"comment":{"id":29,"searched":true,"may_exist":true,"unanswered":true},"check":{"head":"aaa","external_id":"pull/7#A","id":41,"content":"answer","annotations":1,"concluded":true,"completed_at":"2027-01-02T12:00:00Z"},"strays":[{"head":"aaa","external_id":"pull/7#B","unanswered":true}],"ledger":{"shown":[{"at":{"stamped":"2027-01-02T12:00:00Z","learned":"2027-01-02T12:00:00Z"},"objections":["-Wlbf-2MYv5c9XSN4pnDIw","1Q3selCXkdCGvyHYJ39fmQ","7S8Lshp0jdtoZ5MtySrSgg","Yn6fLthSuf8syFAX0EEv9g"]}],"accepted":[{"by":"first","objections":["-Wlbf-2MYv5c9XSN4pnDIw","1Q3selCXkdCGvyHYJ39fmQ","7S8Lshp0jdtoZ5MtySrSgg","Yn6fLthSuf8syFAX0EEv9g"]}]}}');
INSERT INTO "subjects" VALUES(9,'merge-group/ccc',5,'acme/infra',1798891200000,1,0,4,0,0,'','{}');
CREATE TABLE wheelwatch_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "wheelwatch_migrations" VALUES(1,0,1,'2027-01-02 12:06:33');
INSERT INTO "wheelwatch_migrations" VALUES(2,1,1,'2027-01-02 12:06:33');
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL
        AND unique_states IS NOT NULL
        AND CASE state
            WHEN 'available' THEN unique_states & (1 << 0)
            WHEN 'cancelled' THEN unique_states & (1 << 1)
            WHEN 'completed' THEN unique_states & (1 << 2)
            WHEN 'discarded' THEN unique_states & (1 << 3)
            WHEN 'pending'   THEN unique_states & (1 << 4)
            WHEN 'retryable' THEN unique_states & (1 << 5)
            WHEN 'running'   THEN unique_states & (1 << 6)
            WHEN 'scheduled' THEN unique_states & (1 << 7)
            ELSE 0
        END >= 1;
CREATE INDEX subjects_by_head ON subjects (repository_id, head);
CREATE INDEX subjects_owed ON subjects (installation_id) WHERE job_id IS NOT NULL;
CREATE INDEX requests_in_order ON requests (repository_id, name, sequence);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('river_job',4);
INSERT INTO "sqlite_sequence" VALUES('wheelwatch_migrations',2);
INSERT INTO "sqlite_sequence" VALUES('river_notification',4);
COMMIT;
