CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE regions (country String, region String)
  ENGINE = MergeTree ORDER BY country');

CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE revenue (region String, orders UInt32, total Decimal(12, 2))
  ENGINE = MergeTree ORDER BY region');

-- A table with no entity is still held to its columns' types.
INSERT INTO ch.regions VALUES ('DE', 'Europe'), ('FR', 'Europe'), ('JP', 'Asia');

-- Three databases in one query. The driver holds a join's right side, so the large table comes first.
INSERT INTO ch.revenue
SELECT r.region, count(*), sum(o.amount)
FROM odbc.orders o
JOIN crm.customers c ON c.email = o.email
JOIN ch.regions r ON r.country = c.country
WHERE o.status = 'pending'
GROUP BY r.region;

SELECT * FROM ch.revenue ORDER BY region;
