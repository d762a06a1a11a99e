CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE payments
  (id Int64, currency String, amount Nullable(Decimal(8, 2))) ENGINE = MergeTree ORDER BY id');

-- One good row; then no currency, a decimal comma, and an amount that breaks a check.
INSERT INTO ch.payments VALUES (1, ' EUR ', '19.90'), (2, NULL, '5.25'), (3, 'EUR', '7,50'), (4, 'USD', '-3');

SELECT rule_name, column_name, violations FROM floe.violations
WHERE run_id = (SELECT run_id FROM floe.last_run) ORDER BY rule_name;

-- Each reject holds its values as they were read.
SELECT row_index, JSON_VALUE(errors, '$[0].message') AS message, row_data FROM floe.rejected
WHERE run_id = (SELECT run_id FROM floe.last_run);

-- Mend them in SQL. They pass the same gate, so the negative amount is rejected again.
INSERT INTO ch.payments
SELECT JSON_VALUE(row_data, '$.id'),
       COALESCE(JSON_VALUE(row_data, '$.currency'), 'EUR'),
       REPLACE(JSON_VALUE(row_data, '$.amount'), ',', '.')
FROM floe.rejected WHERE run_id = (SELECT run_id FROM floe.last_run);

SELECT * FROM ch.payments ORDER BY id;
