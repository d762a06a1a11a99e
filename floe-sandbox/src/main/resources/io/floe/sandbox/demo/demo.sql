SET clickhouse.max_insert_threads = 2;

INSERT INTO ch.events
SELECT id, email, amount, created_at FROM odbc.orders WHERE status = 'pending';

SELECT status, target_state, rows_total, accepted_total, rejected_total FROM floe.last_run;

SELECT count(*) AS events, sum(amount) AS total, max(created_at) AS latest FROM ch.events;

SELECT JSON_VALUE(errors, '$[0].rule') AS "rule", JSON_VALUE(errors, '$[0].column') AS "column", row_data
FROM floe.rejected;
