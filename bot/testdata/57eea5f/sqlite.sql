PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
INSERT INTO river_leader VALUES('2027-01-02 14:58:30.683','2027-01-02 14:58:45.683','7IY52OJ4WGT62DTY6E4K6IJXP3','default');
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO river_migration VALUES('main',1,'2027-01-02 14:58:30');
INSERT INTO river_migration VALUES('main',2,'2027-01-02 14:58:30');
INSERT INTO river_migration VALUES('main',3,'2027-01-02 14:58:30');
INSERT INTO river_migration VALUES('main',4,'2027-01-02 14:58:30');
INSERT INTO river_migration VALUES('main',5,'2027-01-02 14:58:30');
INSERT INTO river_migration VALUES('main',6,'2027-01-02 14:58:30');
INSERT INTO river_migration VALUES('main',7,'2027-01-02 14:58:30');
INSERT INTO river_migration VALUES('main',8,'2027-01-02 14:58:30');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
INSERT INTO river_notification VALUES(1,'2027-01-02 14:58:30.696','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(2,'2027-01-02 14:58:30.706','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(3,'2027-01-02 14:58:30.717','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(4,'2027-01-02 14:58:30.727','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(5,'2027-01-02 14:58:30.733','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(6,'2027-01-02 14:58:30.750','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(7,'2027-01-02 14:58:31.295','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(8,'2027-01-02 14:58:31.332','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(9,'2027-01-02 14:58:32.338','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(10,'2027-01-02 14:58:32.367','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(11,'2027-01-02 14:58:33.543','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(12,'2027-01-02 14:58:33.564','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(13,'2027-01-02 14:58:34.545','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(14,'2027-01-02 14:58:34.588','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(15,'2027-01-02 14:58:35.619','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(16,'2027-01-02 14:58:35.659','{"queue": "default"}','river_insert');
INSERT INTO river_notification VALUES(17,'2027-01-02 14:58:35.670','{"queue": "default"}','river_insert');
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO river_queue VALUES('default','2027-01-02 14:58:30.684',X'0c',NULL,'2027-01-02 14:58:30.684');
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
INSERT INTO river_job VALUES(1,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f31',1,'2027-01-02 14:58:30.746',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:30.695',NULL,'2027-01-02 14:58:30.880','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71062326334303966366364373062666233',1,'default','completed','2027-01-02 14:58:30.695',X'0b',X'd7acae19467ad109a9f4cd510a6186c29a71366e81ec6eae99c0892903942c38',241);
INSERT INTO river_job VALUES(2,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f32',1,'2027-01-02 14:58:30.907',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:30.706',NULL,'2027-01-02 14:58:31.023','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71061383063363732343737316435346234',1,'default','completed','2027-01-02 14:58:30.706',X'0b',X'e3214083fcd640b50dcc0a192ec354812b69cf610a62ea8adb8dd652f7be2923',241);
INSERT INTO river_job VALUES(3,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f33',1,'2027-01-02 14:58:31.025',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:30.713',NULL,'2027-01-02 14:58:31.103','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71030356332386431303530326661613562',1,'default','completed','2027-01-02 14:58:30.713',X'0b',X'8c7a9b772f17de0d9e7404a29baad9ce4da56125204d5875cbd8dea733c2d26b',241);
INSERT INTO river_job VALUES(4,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f34',1,'2027-01-02 14:58:31.118',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:30.726',NULL,'2027-01-02 14:58:31.158','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71039653432333432376631313434656235',1,'default','completed','2027-01-02 14:58:30.726',X'0b',X'91e6eedb7d0c415f71c7ac4c742aeedb74b02f8968b685f6bedd265e2437203a',241);
INSERT INTO river_job VALUES(5,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f35',1,'2027-01-02 14:58:31.160',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:30.733',NULL,'2027-01-02 14:58:31.226','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71033396233386164333332393431646236',1,'default','completed','2027-01-02 14:58:30.733',X'0b',X'e1fd14cb0c28fca3353485e8676035c42320c63a31eb5194b5b8136b5f7fdf1b',241);
INSERT INTO river_job VALUES(6,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f36',1,'2027-01-02 14:58:31.229',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:30.750',NULL,'2027-01-02 14:58:31.279','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71066356563663337623461383964313536',1,'default','completed','2027-01-02 14:58:30.750',X'0b',X'5b8002b96c9f35988889e414d11b5d4c85582c88265015c9cc18730fe23f2e81',241);
INSERT INTO river_job VALUES(7,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f31',1,'2027-01-02 14:58:31.329',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:31.294',NULL,'2027-01-02 14:58:31.332','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71039633165326633656430613561396137',1,'default','completed','2027-01-02 14:58:31.294',X'0b',X'd7acae19467ad109a9f4cd510a6186c29a71366e81ec6eae99c0892903942c38',241);
INSERT INTO river_job VALUES(8,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f31',1,'2027-01-02 14:58:32.284',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:31.332',NULL,'2027-01-02 14:58:32.327','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71062633162303535343339323837303932',1,'default','completed','2027-01-02 14:58:31.794',X'0b',X'd7acae19467ad109a9f4cd510a6186c29a71366e81ec6eae99c0892903942c38',241);
INSERT INTO river_job VALUES(9,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f32',1,'2027-01-02 14:58:32.360',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:32.338',NULL,'2027-01-02 14:58:32.367','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71039623031333431333639333061313965',1,'default','completed','2027-01-02 14:58:32.338',X'0b',X'e3214083fcd640b50dcc0a192ec354812b69cf610a62ea8adb8dd652f7be2923',241);
INSERT INTO river_job VALUES(10,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f32',1,'2027-01-02 14:58:33.394',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:32.367',NULL,'2027-01-02 14:58:33.539','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71033343938633837313336353234636230',1,'default','completed','2027-01-02 14:58:32.837',X'0b',X'e3214083fcd640b50dcc0a192ec354812b69cf610a62ea8adb8dd652f7be2923',241);
INSERT INTO river_job VALUES(11,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f33',1,'2027-01-02 14:58:33.548',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:33.543',NULL,'2027-01-02 14:58:33.564','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71065623139363837393233646661373038',1,'default','completed','2027-01-02 14:58:33.543',X'0b',X'8c7a9b772f17de0d9e7404a29baad9ce4da56125204d5875cbd8dea733c2d26b',241);
INSERT INTO river_job VALUES(12,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f33',1,'2027-01-02 14:58:34.460',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:33.564',NULL,'2027-01-02 14:58:34.527','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71036636239393663386565353539343939',1,'default','completed','2027-01-02 14:58:34.046',X'0b',X'8c7a9b772f17de0d9e7404a29baad9ce4da56125204d5875cbd8dea733c2d26b',241);
INSERT INTO river_job VALUES(13,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f34',1,'2027-01-02 14:58:34.572',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:34.545',NULL,'2027-01-02 14:58:34.585','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71033323561313431313338366466616230',1,'default','completed','2027-01-02 14:58:34.545',X'0b',X'91e6eedb7d0c415f71c7ac4c742aeedb74b02f8968b685f6bedd265e2437203a',241);
INSERT INTO river_job VALUES(14,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f34',1,'2027-01-02 14:58:35.543',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:34.588',NULL,'2027-01-02 14:58:35.599','review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71037386438376439663932306234663237',1,'default','completed','2027-01-02 14:58:35.049',X'0b',X'91e6eedb7d0c415f71c7ac4c742aeedb74b02f8968b685f6bedd265e2437203a',241);
INSERT INTO river_job VALUES(15,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f37',1,'2027-01-02 14:58:35.648',X'cb1cc71a37495935324f4a3457475436324454593645344b36494a585033','2027-01-02 14:58:35.619',NULL,NULL,'review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71038616631303031393263313361636636',1,'default','running','2027-01-02 14:58:35.619',X'0b',X'4a6b9a0f9844c5c4cf6635a18bc5ae9363042902bbf42b812792571a9564ff12',241);
INSERT INTO river_job VALUES(16,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f38',0,NULL,NULL,'2027-01-02 14:58:35.659',NULL,NULL,'review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71061643065393866653635306466326164',1,'default','available','2027-01-02 14:58:35.659',X'0b',X'dfef0c2699b6481a25b588b79b1414a3547196b653a407690c05a2c52c730356',241);
INSERT INTO river_job VALUES(17,X'cc26c70d7265706f7369746f72795f6964a334323934393637323938476e616d656770756c6c2f35',0,NULL,NULL,'2027-01-02 14:58:35.669',NULL,NULL,'review',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71038663664663434633231333834353966',1,'default','available','2027-01-02 14:58:35.669',X'0b',X'e1fd14cb0c28fca3353485e8676035c42320c63a31eb5194b5b8136b5f7fdf1b',241);
CREATE TABLE wheelwatch_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO wheelwatch_migrations VALUES(1,0,1,'2027-01-02 14:58:30');
INSERT INTO wheelwatch_migrations VALUES(2,1,1,'2027-01-02 14:58:30');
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
INSERT INTO subjects VALUES(4294967298,'pull/1',4294967297,'acme/infra',1798901911293,2,2,NULL,3,3,'2959348e7c45572a456f949a15fd8aa237ba9606','{"delivery":"7UZWLQRFKEWUMVOX7XWFM7IXPF","comment":{"id":4294967317,"searched":true,"may_exist":true},"check":{"head":"2959348e7c45572a456f949a15fd8aa237ba9606","external_id":"pull/1#RHF7DGCLNMSY5B4LTBCPKTB5AW","id":4294967330,"content":"w2lye8PkDUhBRWI3gx8Y8w","concluded":true,"completed_at":"2027-01-02T14:58:32Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:30Z","learned":"2027-01-02T14:58:30.856165328Z"},"objections":["OD92B1OCKlMho8AZH87rxA","rYNIjLEfzaY47DkBBYBDiA"]}],"accepted":[{"by":"maintainer","objections":["OD92B1OCKlMho8AZH87rxA","rYNIjLEfzaY47DkBBYBDiA"]}]}}');
INSERT INTO subjects VALUES(4294967298,'pull/2',4294967297,'acme/infra',1798901912336,2,2,NULL,3,3,'60e749c18a2e3b74df99e1ef6c32cfde3bc59c7a','{"delivery":"VSNPVZBDS2KSPPK6EEVLQ43TNJ","comment":{"id":4294967319,"searched":true,"may_exist":true},"check":{"head":"60e749c18a2e3b74df99e1ef6c32cfde3bc59c7a","external_id":"pull/2#EO2TPPJHXU6V24NDTKZ5Y73H73","id":4294967333,"content":"PMezZ77FTiflTIThAA-Cqg","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:33Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:30Z","learned":"2027-01-02T14:58:30.98977151Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}],"accepted":[{"by":"maintainer","objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO subjects VALUES(4294967298,'pull/3',4294967297,'acme/infra',1798901913542,2,2,NULL,3,3,'e67f3e545af7c9e9061c9be19b018617450433bc','{"delivery":"P3AOFZ5RFEZKWWBC2NO7GEWLBC","comment":{"id":4294967321,"searched":true,"may_exist":true},"check":{"head":"e67f3e545af7c9e9061c9be19b018617450433bc","external_id":"pull/3#7A24XKAMUIPLVFAPOSLSBK5ONZ","id":4294967336,"content":"bm-Q2wTVZRJtvQbUXYvhxw","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:34Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:31Z","learned":"2027-01-02T14:58:31.095991772Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}],"accepted":[{"by":"maintainer","objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO subjects VALUES(4294967298,'pull/4',4294967297,'acme/infra',1798901914544,2,2,NULL,3,3,'13465ca07813a28d6848844a6c088861744fd26b','{"delivery":"74ZQKM4MX7ZWMZF5MHADF4IKVW","comment":{"id":4294967323,"searched":true,"may_exist":true},"check":{"head":"13465ca07813a28d6848844a6c088861744fd26b","external_id":"pull/4#VIBSPA6ISXIEYEGG5YIKJEMK6I","id":4294967339,"content":"c0Nt6S77Rz_bMDaQF8Rtlw","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:35Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:31Z","learned":"2027-01-02T14:58:31.146346105Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}],"accepted":[{"by":"maintainer","objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO subjects VALUES(4294967298,'pull/5',4294967297,'acme/infra',1798901915663,2,1,17,1,1,'5b24145af859e2518e504ffba5d1150a34a6e6af','{"delivery":"SSSWXPXVGN3UNMHDAIPH6NTVJX","comment":{"id":4294967325,"searched":true,"may_exist":true},"check":{"head":"5b24145af859e2518e504ffba5d1150a34a6e6af","external_id":"pull/5#SUAZVVPAJI634P7F776N3IHDQB","id":4294967324,"content":"YfwF22t96tvP9nTpxSvVYg","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:31Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:31Z","learned":"2027-01-02T14:58:31.214012261Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO subjects VALUES(4294967298,'pull/6',4294967297,'acme/infra',1798901910747,1,1,NULL,1,1,'7cd4e28e93239ee07e7e49748d94fe0be0a22a26','{"delivery":"WYLHDRILE5ZIFFUAFRSXKAINWF","comment":{"id":4294967327,"searched":true,"may_exist":true},"check":{"head":"7cd4e28e93239ee07e7e49748d94fe0be0a22a26","external_id":"pull/6#YZ2CBCYXS25NU25U6WPGIWNR64","id":4294967326,"content":"2NWw3pKp3UVQdChbkJ5Kyg","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:31Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:31Z","learned":"2027-01-02T14:58:31.270383726Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO subjects VALUES(4294967298,'pull/7',4294967297,'acme/infra',1798901915618,1,0,15,1,0,'','{}');
INSERT INTO subjects VALUES(4294967298,'pull/8',4294967297,'acme/infra',1798901915658,1,0,16,0,0,'','{}');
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
INSERT INTO requests VALUES(4294967298,'pull/1','RGZCOFTGPGRT6ANOHUBCEGAPRL 3fabf72b5f1058ed5c70c29218f09ce2d4d2aa4c2f448fc4a743fec2bdd985fc',1,'RGZCOFTGPGRT6ANOHUBCEGAPRL',1798901910694,'{"kind":"changed","head":"2959348e7c45572a456f949a15fd8aa237ba9606"}');
INSERT INTO requests VALUES(4294967298,'pull/2','GW4JGWBQ6DVVFXVFIL7GO7ONBE 687c300edf4c312cc92a69f5824d1cad219d9b18bca239b9eb7d897b6493a84b',1,'GW4JGWBQ6DVVFXVFIL7GO7ONBE',1798901910701,'{"kind":"changed","head":"60e749c18a2e3b74df99e1ef6c32cfde3bc59c7a"}');
INSERT INTO requests VALUES(4294967298,'pull/3','AMPKMA7TOT7VBV4CXYIB2Y4R7A 012c6e15eef1017f6a2650b7a19b3130d5b866097a225f2e568b9425af98a1eb',1,'AMPKMA7TOT7VBV4CXYIB2Y4R7A',1798901910711,'{"kind":"changed","head":"e67f3e545af7c9e9061c9be19b018617450433bc"}');
INSERT INTO requests VALUES(4294967298,'pull/4','ZR4FR6PEJRXYGI4ZYPI4XXU6VI 301ed5dcc8e2f2e22d295ef0c42e798d59ae8935f3c407a5cb831631a2f09e6e',1,'ZR4FR6PEJRXYGI4ZYPI4XXU6VI',1798901910722,'{"kind":"changed","head":"13465ca07813a28d6848844a6c088861744fd26b"}');
INSERT INTO requests VALUES(4294967298,'pull/5','SSSWXPXVGN3UNMHDAIPH6NTVJX a53ece12720bd6ae25310ddb3b1087d059b3549b2f3db11be065060b4911fb5c',1,'SSSWXPXVGN3UNMHDAIPH6NTVJX',1798901910732,'{"kind":"changed","head":"5b24145af859e2518e504ffba5d1150a34a6e6af"}');
INSERT INTO requests VALUES(4294967298,'pull/6','WYLHDRILE5ZIFFUAFRSXKAINWF 34b6c6ccf70f632f8e285813919c6263a262e67f5032000f3fd90c86f69ceec7',1,'WYLHDRILE5ZIFFUAFRSXKAINWF',1798901910747,'{"kind":"changed","head":"7cd4e28e93239ee07e7e49748d94fe0be0a22a26"}');
INSERT INTO requests VALUES(4294967298,'pull/1','comment 4294967328',2,'7UZWLQRFKEWUMVOX7XWFM7IXPF',1798901911293,'{"kind":"accept","comment":{"id":4294967328,"author":"maintainer","created_at":"2027-01-02T14:58:31Z"}}');
INSERT INTO requests VALUES(4294967298,'pull/2','comment 4294967331',2,'VSNPVZBDS2KSPPK6EEVLQ43TNJ',1798901912336,'{"kind":"accept","comment":{"id":4294967331,"author":"maintainer","created_at":"2027-01-02T14:58:32Z"}}');
INSERT INTO requests VALUES(4294967298,'pull/3','comment 4294967334',2,'P3AOFZ5RFEZKWWBC2NO7GEWLBC',1798901913542,'{"kind":"accept","comment":{"id":4294967334,"author":"maintainer","created_at":"2027-01-02T14:58:33Z"}}');
INSERT INTO requests VALUES(4294967298,'pull/4','comment 4294967337',2,'74ZQKM4MX7ZWMZF5MHADF4IKVW',1798901914544,'{"kind":"accept","comment":{"id":4294967337,"author":"maintainer","created_at":"2027-01-02T14:58:34Z"}}');
INSERT INTO requests VALUES(4294967298,'pull/7','2K3VRAF6ZMAM5G4D7NCMUOI6UE 60cdf3f4cb905576fc5ae2e400622e1e76adf0cdec61c8bdcb718a412364a145',1,'2K3VRAF6ZMAM5G4D7NCMUOI6UE',1798901915618,'{"kind":"changed","head":"e75153c2b537a428b23a2fc22bfebd03908a5b38"}');
INSERT INTO requests VALUES(4294967298,'pull/8','J4RLOZCD6L73FR6FRWYKXHMH7N 7a132d5ec5cbb478e58c64ec49e5db16feddda0e5e0ed3c0c6dc890d41cac2c5',1,'J4RLOZCD6L73FR6FRWYKXHMH7N',1798901915658,'{"kind":"changed","head":"081256ccd717dd1df7ffac3ed8d968de784c6fa9"}');
INSERT INTO requests VALUES(4294967298,'pull/5','comment 4294967340',2,'J6WGGLTXKITCTHUS324WZMPAMP',1798901915663,'{"kind":"accept","comment":{"id":4294967340,"author":"maintainer","created_at":"2027-01-02T14:58:35Z"}}');
CREATE TABLE pauses (
    installation_id BIGINT NOT NULL PRIMARY KEY,
    ends_at         BIGINT NOT NULL
);
CREATE TABLE nodes (
    id      TEXT   NOT NULL PRIMARY KEY,
    seen_at BIGINT NOT NULL
);
INSERT INTO nodes VALUES('7IY52OJ4WGT62DTY6E4K6IJXP3',1798901914000);
CREATE TABLE marks (
    name       TEXT   NOT NULL PRIMARY KEY,
    reached_at BIGINT NOT NULL
);
INSERT INTO marks VALUES('deliveries',1798901912710);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('river_job',17);
INSERT INTO sqlite_sequence VALUES('wheelwatch_migrations',2);
INSERT INTO sqlite_sequence VALUES('river_notification',17);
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
COMMIT;
