CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE trial
  (id Int64, email String, amount Nullable(Decimal(8, 2))) ENGINE = MergeTree ORDER BY id');

-- EXPLAIN reads no row. It shows the way of publishing, the rules, and the SQL that the source gets.
-- That is long for SQLite, where each value is read with its own type.
EXPLAIN INSERT INTO ch.trial SELECT id, email, amount FROM odbc.orders WHERE status = 'pending';

-- A dry run reads and checks every row, and records what it finds.
INSERT INTO ch.trial SELECT id, email, amount FROM odbc.orders WHERE status = 'pending'
SETTINGS floe.dry_run = true;

SELECT rule_name, column_name, severity, violations FROM floe.violations
WHERE run_id = (SELECT run_id FROM floe.last_run) ORDER BY rule_name;

-- It writes nothing.
SELECT count(*) AS loaded FROM ch.trial;
