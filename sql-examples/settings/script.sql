-- A plain MergeTree remembers tokens only if it has a window.
CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE clicks (id Int64, page String)
  ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 100');

-- SET lasts for the session. A clickhouse.* name is one of ClickHouse's own settings.
SET floe.batch_rows = 2;

SET clickhouse.max_insert_threads = 2;

SELECT * FROM floe.settings WHERE name IN ('floe.batch_rows', 'clickhouse.max_insert_threads');

-- SETTINGS last for one statement. Here each of the two batches gets a token of its own.
INSERT INTO ch.clicks VALUES (1, '/'), (2, '/cart'), (3, '/pay')
SETTINGS insert_deduplication_token = 'monday-${! batch_index() }';

-- The same again, as a scheduler might retry it. ClickHouse knows the tokens, and keeps the rows once.
-- SETTINGS floe.load_key = 'monday' does that for a whole load, and needs no window.
INSERT INTO ch.clicks VALUES (1, '/'), (2, '/cart'), (3, '/pay')
SETTINGS insert_deduplication_token = 'monday-${! batch_index() }';

SELECT * FROM ch.clicks ORDER BY id;

RESET ALL;
