SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.marks (
    name text NOT NULL,
    reached_at bigint NOT NULL
);
CREATE TABLE public.nodes (
    id text NOT NULL,
    seen_at bigint NOT NULL
);
CREATE TABLE public.pauses (
    installation_id bigint NOT NULL,
    ends_at bigint NOT NULL
);
CREATE TABLE public.requests (
    repository_id bigint NOT NULL,
    name text NOT NULL,
    identity text NOT NULL,
    sequence bigint NOT NULL,
    delivery text NOT NULL,
    received_at bigint NOT NULL,
    data text NOT NULL
);
CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;
CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;
CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public.subjects (
    repository_id bigint NOT NULL,
    name text NOT NULL,
    installation_id bigint NOT NULL,
    repository text NOT NULL,
    requested_at bigint NOT NULL,
    want bigint NOT NULL,
    done bigint DEFAULT 0 NOT NULL,
    job_id bigint,
    run bigint DEFAULT 0 NOT NULL,
    finished_run bigint DEFAULT 0 NOT NULL,
    head text DEFAULT ''::text NOT NULL,
    state text DEFAULT '{}'::text NOT NULL
);
CREATE TABLE public.wheelwatch_migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.wheelwatch_migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.wheelwatch_migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);
ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);
INSERT INTO public.marks VALUES ('deliveries', 1798901918103);
INSERT INTO public.nodes VALUES ('7PNAELQDI552KKBXS2YHDJ4BUN', 1798901920118);
INSERT INTO public.requests VALUES (4294967298, 'pull/1', 'QXKU2S5MWOKVPOBEODXPE47NWX e239b6e583a6efc05de30ac4cfb39be9df9e8b7e29ff791c86f026243b6dfe5f', 1, 'QXKU2S5MWOKVPOBEODXPE47NWX', 1798901916062, '{"kind":"changed","head":"2959348e7c45572a456f949a15fd8aa237ba9606"}');
INSERT INTO public.requests VALUES (4294967298, 'pull/2', 'AV6DL5FOHIU7ICUKIRIDTUJXZS e897bf98067c13cd89ed2651dc9c1c9f3d53c4067ec68dcc3ef8e44fa3606fb7', 1, 'AV6DL5FOHIU7ICUKIRIDTUJXZS', 1798901916142, '{"kind":"changed","head":"60e749c18a2e3b74df99e1ef6c32cfde3bc59c7a"}');
INSERT INTO public.requests VALUES (4294967298, 'pull/3', 'LVNR4OVNRL2DH4EDR6SLVOXSGT 6efeede7c7d1f71c6240985db0be232923c5dd44a4376cdea5e92ef90fb3bfe1', 1, 'LVNR4OVNRL2DH4EDR6SLVOXSGT', 1798901916151, '{"kind":"changed","head":"e67f3e545af7c9e9061c9be19b018617450433bc"}');
INSERT INTO public.requests VALUES (4294967298, 'pull/4', 'MSPVJQ3S35VS73IQC5ABQTHXGB fdf577c6649631fa25f6fb5c4b6bef46cf5517c103a139abea7afa279b939a12', 1, 'MSPVJQ3S35VS73IQC5ABQTHXGB', 1798901916155, '{"kind":"changed","head":"13465ca07813a28d6848844a6c088861744fd26b"}');
INSERT INTO public.requests VALUES (4294967298, 'pull/5', 'HZ5SGIOF6EOBBXORFPHXHJY5YG 4896108870aa6ee8d00620959f699d52078e866722e5615c080f65d288d8f9be', 1, 'HZ5SGIOF6EOBBXORFPHXHJY5YG', 1798901916176, '{"kind":"changed","head":"5b24145af859e2518e504ffba5d1150a34a6e6af"}');
INSERT INTO public.requests VALUES (4294967298, 'pull/6', 'AXQFYAUABE5TG7GMUH76ANVFUG 82b9d7dc631ce54ccb51e156cd25ee745f2f402933116709e1eb4c715f1ab7d4', 1, 'AXQFYAUABE5TG7GMUH76ANVFUG', 1798901916224, '{"kind":"changed","head":"7cd4e28e93239ee07e7e49748d94fe0be0a22a26"}');
INSERT INTO public.requests VALUES (4294967298, 'pull/1', 'comment 4294967328', 2, 'X3F3Z2N6OVQBJC2WXZ67AHIWBP', 1798901916637, '{"kind":"accept","comment":{"id":4294967328,"author":"maintainer","created_at":"2027-01-02T14:58:36Z"}}');
INSERT INTO public.requests VALUES (4294967298, 'pull/2', 'comment 4294967331', 2, 'CAVIS3VJZVAJC3ELMJXOLHPC26', 1798901917641, '{"kind":"accept","comment":{"id":4294967331,"author":"maintainer","created_at":"2027-01-02T14:58:37Z"}}');
INSERT INTO public.requests VALUES (4294967298, 'pull/3', 'comment 4294967334', 2, 'ZAFJIJ4MWGGN7XBEH7PJXWVZSC', 1798901918200, '{"kind":"accept","comment":{"id":4294967334,"author":"maintainer","created_at":"2027-01-02T14:58:38Z"}}');
INSERT INTO public.requests VALUES (4294967298, 'pull/4', 'comment 4294967337', 2, 'DBUENVBPP6QFXSV637LPQPHR6E', 1798901919240, '{"kind":"accept","comment":{"id":4294967337,"author":"maintainer","created_at":"2027-01-02T14:58:39Z"}}');
INSERT INTO public.requests VALUES (4294967298, 'pull/7', 'CZSSTHCYKTAJIE6NG5JET43YGC 5f88de6652383e1161e0614d5789d5f68027991cb97d05a6f16b97d9ecb9ea33', 1, 'CZSSTHCYKTAJIE6NG5JET43YGC', 1798901920274, '{"kind":"changed","head":"e75153c2b537a428b23a2fc22bfebd03908a5b38"}');
INSERT INTO public.requests VALUES (4294967298, 'pull/8', 'W4MCMAUXAPZUYPWBG62FCKWRRU 21107bc3a7c45732e3ff6e34a12701ebbe58ae24dca6951421c4fc4fde7ca003', 1, 'W4MCMAUXAPZUYPWBG62FCKWRRU', 1798901920302, '{"kind":"changed","head":"081256ccd717dd1df7ffac3ed8d968de784c6fa9"}');
INSERT INTO public.requests VALUES (4294967298, 'pull/5', 'comment 4294967340', 2, 'LFPN4EJOMC4DF4PRRPCF4ICJYA', 1798901920310, '{"kind":"accept","comment":{"id":4294967340,"author":"maintainer","created_at":"2027-01-02T14:58:40Z"}}');
INSERT INTO public.river_job VALUES (1, 'completed', 1, 25, '2027-01-02 14:58:36.146341+00', '2027-01-02 14:58:36.114595+00', '2027-01-02 14:58:36.276345+00', '2027-01-02 14:58:36.114595+00', 1, '{"name": "pull/1", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\xd7acae19467ad109a9f4cd510a6186c29a71366e81ec6eae99c0892903942c38', B'11110001');
INSERT INTO public.river_job VALUES (2, 'completed', 1, 25, '2027-01-02 14:58:36.288418+00', '2027-01-02 14:58:36.145789+00', '2027-01-02 14:58:36.354221+00', '2027-01-02 14:58:36.145789+00', 1, '{"name": "pull/2", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\xe3214083fcd640b50dcc0a192ec354812b69cf610a62ea8adb8dd652f7be2923', B'11110001');
INSERT INTO public.river_job VALUES (3, 'completed', 1, 25, '2027-01-02 14:58:36.35827+00', '2027-01-02 14:58:36.152892+00', '2027-01-02 14:58:36.422186+00', '2027-01-02 14:58:36.152892+00', 1, '{"name": "pull/3", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\x8c7a9b772f17de0d9e7404a29baad9ce4da56125204d5875cbd8dea733c2d26b', B'11110001');
INSERT INTO public.river_job VALUES (4, 'completed', 1, 25, '2027-01-02 14:58:36.424044+00', '2027-01-02 14:58:36.158746+00', '2027-01-02 14:58:36.474727+00', '2027-01-02 14:58:36.158746+00', 1, '{"name": "pull/4", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\x91e6eedb7d0c415f71c7ac4c742aeedb74b02f8968b685f6bedd265e2437203a', B'11110001');
INSERT INTO public.river_job VALUES (5, 'completed', 1, 25, '2027-01-02 14:58:36.477984+00', '2027-01-02 14:58:36.196979+00', '2027-01-02 14:58:36.54376+00', '2027-01-02 14:58:36.196979+00', 1, '{"name": "pull/5", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\xe1fd14cb0c28fca3353485e8676035c42320c63a31eb5194b5b8136b5f7fdf1b', B'11110001');
INSERT INTO public.river_job VALUES (6, 'completed', 1, 25, '2027-01-02 14:58:36.545474+00', '2027-01-02 14:58:36.229297+00', '2027-01-02 14:58:36.624159+00', '2027-01-02 14:58:36.229297+00', 1, '{"name": "pull/6", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\x5b8002b96c9f35988889e414d11b5d4c85582c88265015c9cc18730fe23f2e81', B'11110001');
INSERT INTO public.river_job VALUES (7, 'completed', 1, 25, '2027-01-02 14:58:36.642096+00', '2027-01-02 14:58:36.639662+00', '2027-01-02 14:58:36.645281+00', '2027-01-02 14:58:36.639662+00', 1, '{"name": "pull/1", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\xd7acae19467ad109a9f4cd510a6186c29a71366e81ec6eae99c0892903942c38', B'11110001');
INSERT INTO public.river_job VALUES (8, 'completed', 1, 25, '2027-01-02 14:58:37.619768+00', '2027-01-02 14:58:36.647121+00', '2027-01-02 14:58:37.635398+00', '2027-01-02 14:58:37.139682+00', 1, '{"name": "pull/1", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\xd7acae19467ad109a9f4cd510a6186c29a71366e81ec6eae99c0892903942c38', B'11110001');
INSERT INTO public.river_job VALUES (9, 'completed', 1, 25, '2027-01-02 14:58:37.646886+00', '2027-01-02 14:58:37.64261+00', '2027-01-02 14:58:37.64867+00', '2027-01-02 14:58:37.64261+00', 1, '{"name": "pull/2", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\xe3214083fcd640b50dcc0a192ec354812b69cf610a62ea8adb8dd652f7be2923', B'11110001');
INSERT INTO public.river_job VALUES (10, 'completed', 1, 25, '2027-01-02 14:58:38.150204+00', '2027-01-02 14:58:37.649843+00', '2027-01-02 14:58:38.184838+00', '2027-01-02 14:58:38.142731+00', 1, '{"name": "pull/2", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\xe3214083fcd640b50dcc0a192ec354812b69cf610a62ea8adb8dd652f7be2923', B'11110001');
INSERT INTO public.river_job VALUES (11, 'completed', 1, 25, '2027-01-02 14:58:38.215278+00', '2027-01-02 14:58:38.207894+00', '2027-01-02 14:58:38.218163+00', '2027-01-02 14:58:38.207894+00', 1, '{"name": "pull/3", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\x8c7a9b772f17de0d9e7404a29baad9ce4da56125204d5875cbd8dea733c2d26b', B'11110001');
INSERT INTO public.river_job VALUES (12, 'completed', 1, 25, '2027-01-02 14:58:39.181524+00', '2027-01-02 14:58:38.218899+00', '2027-01-02 14:58:39.221096+00', '2027-01-02 14:58:38.701503+00', 1, '{"name": "pull/3", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\x8c7a9b772f17de0d9e7404a29baad9ce4da56125204d5875cbd8dea733c2d26b', B'11110001');
INSERT INTO public.river_job VALUES (13, 'completed', 1, 25, '2027-01-02 14:58:39.243413+00', '2027-01-02 14:58:39.241536+00', '2027-01-02 14:58:39.248516+00', '2027-01-02 14:58:39.241536+00', 1, '{"name": "pull/4", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\x91e6eedb7d0c415f71c7ac4c742aeedb74b02f8968b685f6bedd265e2437203a', B'11110001');
INSERT INTO public.river_job VALUES (14, 'completed', 1, 25, '2027-01-02 14:58:40.221521+00', '2027-01-02 14:58:39.249407+00', '2027-01-02 14:58:40.254175+00', '2027-01-02 14:58:39.741899+00', 1, '{"name": "pull/4", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\x91e6eedb7d0c415f71c7ac4c742aeedb74b02f8968b685f6bedd265e2437203a', B'11110001');
INSERT INTO public.river_job VALUES (15, 'running', 1, 25, '2027-01-02 14:58:40.297336+00', '2027-01-02 14:58:40.2942+00', NULL, '2027-01-02 14:58:40.2942+00', 1, '{"name": "pull/7", "repository_id": 4294967298}', '{7PNAELQDI552KKBXS2YHDJ4BUN}', NULL, 'review', '{}', 'default', '{}', '\x4a6b9a0f9844c5c4cf6635a18bc5ae9363042902bbf42b812792571a9564ff12', B'11110001');
INSERT INTO public.river_job VALUES (16, 'available', 0, 25, NULL, '2027-01-02 14:58:40.305782+00', NULL, '2027-01-02 14:58:40.305782+00', 1, '{"name": "pull/8", "repository_id": 4294967298}', NULL, NULL, 'review', '{}', 'default', '{}', '\xdfef0c2699b6481a25b588b79b1414a3547196b653a407690c05a2c52c730356', B'11110001');
INSERT INTO public.river_job VALUES (17, 'available', 0, 25, NULL, '2027-01-02 14:58:40.314245+00', NULL, '2027-01-02 14:58:40.314245+00', 1, '{"name": "pull/5", "repository_id": 4294967298}', NULL, NULL, 'review', '{}', 'default', '{}', '\xe1fd14cb0c28fca3353485e8676035c42320c63a31eb5194b5b8136b5f7fdf1b', B'11110001');
INSERT INTO public.river_leader VALUES ('2027-01-02 14:58:36.050235+00', '2027-01-02 14:58:51.050235+00', '7PNAELQDI552KKBXS2YHDJ4BUN', 'default');
INSERT INTO public.river_migration VALUES ('main', 1, '2027-01-02 14:58:35.910858+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2027-01-02 14:58:35.921186+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2027-01-02 14:58:35.943089+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2027-01-02 14:58:35.944989+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2027-01-02 14:58:35.958156+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2027-01-02 14:58:35.973277+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2027-01-02 14:58:35.975896+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2027-01-02 14:58:35.985388+00');
INSERT INTO public.river_queue VALUES ('default', '2027-01-02 14:58:36.050451+00', '{}', NULL, '2027-01-02 14:58:36.050451+00');
INSERT INTO public.subjects VALUES (4294967298, 'pull/6', 4294967297, 'acme/infra', 1798901916224, 1, 1, NULL, 1, 1, '7cd4e28e93239ee07e7e49748d94fe0be0a22a26', '{"delivery":"AXQFYAUABE5TG7GMUH76ANVFUG","comment":{"id":4294967327,"searched":true,"may_exist":true},"check":{"head":"7cd4e28e93239ee07e7e49748d94fe0be0a22a26","external_id":"pull/6#TCSAUPQ7QCGJKGQSZVUEFUHVAB","id":4294967326,"content":"igfasYbmzkXo5Zrbvk-3Rg","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:36Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:36Z","learned":"2027-01-02T14:58:36.610279168Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO public.subjects VALUES (4294967298, 'pull/1', 4294967297, 'acme/infra', 1798901916637, 2, 2, NULL, 3, 3, '2959348e7c45572a456f949a15fd8aa237ba9606', '{"delivery":"X3F3Z2N6OVQBJC2WXZ67AHIWBP","comment":{"id":4294967317,"searched":true,"may_exist":true},"check":{"head":"2959348e7c45572a456f949a15fd8aa237ba9606","external_id":"pull/1#57357P2VYTRMI63W56XTR65NCH","id":4294967330,"content":"w2lye8PkDUhBRWI3gx8Y8w","concluded":true,"completed_at":"2027-01-02T14:58:37Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:36Z","learned":"2027-01-02T14:58:36.259290252Z"},"objections":["OD92B1OCKlMho8AZH87rxA","rYNIjLEfzaY47DkBBYBDiA"]}],"accepted":[{"by":"maintainer","objections":["OD92B1OCKlMho8AZH87rxA","rYNIjLEfzaY47DkBBYBDiA"]}]}}');
INSERT INTO public.subjects VALUES (4294967298, 'pull/2', 4294967297, 'acme/infra', 1798901917641, 2, 2, NULL, 3, 3, '60e749c18a2e3b74df99e1ef6c32cfde3bc59c7a', '{"delivery":"CAVIS3VJZVAJC3ELMJXOLHPC26","comment":{"id":4294967319,"searched":true,"may_exist":true},"check":{"head":"60e749c18a2e3b74df99e1ef6c32cfde3bc59c7a","external_id":"pull/2#YBU7SDENNKN3UHXEEQA36AEVHS","id":4294967333,"content":"87qh7QQqYSUJhY3jAu8Akw","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:38Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:36Z","learned":"2027-01-02T14:58:36.336059688Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}],"accepted":[{"by":"maintainer","objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO public.subjects VALUES (4294967298, 'pull/7', 4294967297, 'acme/infra', 1798901920274, 1, 0, 15, 1, 0, '', '{}');
INSERT INTO public.subjects VALUES (4294967298, 'pull/3', 4294967297, 'acme/infra', 1798901918200, 2, 2, NULL, 3, 3, 'e67f3e545af7c9e9061c9be19b018617450433bc', '{"delivery":"ZAFJIJ4MWGGN7XBEH7PJXWVZSC","comment":{"id":4294967321,"searched":true,"may_exist":true},"check":{"head":"e67f3e545af7c9e9061c9be19b018617450433bc","external_id":"pull/3#3VOL37ZJAWX4XCUTTXQ2WWQYV2","id":4294967336,"content":"X03pe4YOgOCeguDVlNf06w","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:39Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:36Z","learned":"2027-01-02T14:58:36.415471981Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}],"accepted":[{"by":"maintainer","objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO public.subjects VALUES (4294967298, 'pull/8', 4294967297, 'acme/infra', 1798901920302, 1, 0, 16, 0, 0, '', '{}');
INSERT INTO public.subjects VALUES (4294967298, 'pull/4', 4294967297, 'acme/infra', 1798901919240, 2, 2, NULL, 3, 3, '13465ca07813a28d6848844a6c088861744fd26b', '{"delivery":"DBUENVBPP6QFXSV637LPQPHR6E","comment":{"id":4294967323,"searched":true,"may_exist":true},"check":{"head":"13465ca07813a28d6848844a6c088861744fd26b","external_id":"pull/4#IK7NHTILHZBOLT2EUSV2VHAXJ3","id":4294967339,"content":"8OHjQVHNbXiL_CFniVr90g","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:40Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:36Z","learned":"2027-01-02T14:58:36.466130713Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}],"accepted":[{"by":"maintainer","objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO public.subjects VALUES (4294967298, 'pull/5', 4294967297, 'acme/infra', 1798901920310, 2, 1, 17, 1, 1, '5b24145af859e2518e504ffba5d1150a34a6e6af', '{"delivery":"HZ5SGIOF6EOBBXORFPHXHJY5YG","comment":{"id":4294967325,"searched":true,"may_exist":true},"check":{"head":"5b24145af859e2518e504ffba5d1150a34a6e6af","external_id":"pull/5#QHCZY2SGZTOGQFLJABAIPMXBX4","id":4294967324,"content":"7s2QiSzYD4-YmVjvZKnNtg","annotations":1,"concluded":true,"completed_at":"2027-01-02T14:58:36Z"},"ledger":{"shown":[{"at":{"stamped":"2027-01-02T14:58:36Z","learned":"2027-01-02T14:58:36.534397073Z"},"objections":["Z6UnOHW3YYGI-tNNV8cSeg","ZxL-JdJFVM1bEP203n5zoQ"]}]}}');
INSERT INTO public.wheelwatch_migrations VALUES (1, 0, true, '2027-01-02 14:58:35.998864');
INSERT INTO public.wheelwatch_migrations VALUES (2, 1, true, '2027-01-02 14:58:36.002126');
SELECT pg_catalog.setval('public.river_job_id_seq', 17, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
SELECT pg_catalog.setval('public.wheelwatch_migrations_id_seq', 2, true);
ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (installation_id);
ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (repository_id, name, identity);
ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.subjects
    ADD CONSTRAINT subjects_pkey PRIMARY KEY (repository_id, name);
ALTER TABLE ONLY public.wheelwatch_migrations
    ADD CONSTRAINT wheelwatch_migrations_pkey PRIMARY KEY (id);
CREATE INDEX requests_in_order ON public.requests USING btree (repository_id, name, sequence);
CREATE INDEX river_job_args_index ON public.river_job USING gin (args);
CREATE INDEX river_job_kind ON public.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);
CREATE INDEX subjects_by_head ON public.subjects USING btree (repository_id, head);
CREATE INDEX subjects_owed ON public.subjects USING btree (installation_id) WHERE (job_id IS NOT NULL);
ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_repository_id_name_fkey FOREIGN KEY (repository_id, name) REFERENCES public.subjects(repository_id, name) ON DELETE CASCADE;
