-- The target has no column for the notes, which the contract drops.
CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE customers
  (id Int64, email String, card String, phone Nullable(String)) ENGINE = MergeTree ORDER BY id');

-- A plain SELECT of the source is not masked.
SELECT id, email, card, phone, notes FROM crm.customers ORDER BY id;

-- Rules see the raw values, and ClickHouse gets the masked ones.
INSERT INTO ch.customers BY NAME SELECT id, email, card, phone, notes FROM crm.customers;

SELECT * FROM ch.customers ORDER BY id;

-- A reject is masked too, even in the column that failed.
SELECT JSON_VALUE(errors, '$[0].rule') AS "rule", row_data FROM floe.rejected
WHERE run_id = (SELECT run_id FROM floe.last_run);
