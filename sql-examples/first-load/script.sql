CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE events
  (id Int64, email String, amount Nullable(Decimal(8, 2)), created_at Nullable(DateTime))
  ENGINE = MergeTree ORDER BY id');

-- From SQLite, through ODBC and the contract in floe.yml, into ClickHouse.
INSERT INTO ch.events SELECT id, email, amount, created_at FROM odbc.orders WHERE status = 'pending';

SELECT count(*) AS events, sum(amount) AS total, max(created_at) AS latest FROM ch.events;

-- The bad rows are kept, with their reasons.
SELECT JSON_VALUE(errors, '$[0].rule') AS "rule", JSON_VALUE(errors, '$[0].column') AS "column", row_data
FROM floe.rejected WHERE run_id = (SELECT run_id FROM floe.last_run);
