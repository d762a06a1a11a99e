CREATE TABLE orders (id INTEGER, status TEXT, email TEXT, amount DECIMAL(12, 2), created_at TIMESTAMP);

WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 20000)
INSERT INTO orders
SELECT n,
       CASE n % 4 WHEN 0 THEN 'paid' ELSE 'pending' END,
       'user' || (n * 7919 % 5000) || '@example.com',
       n * 37 % 50000 / 100.0,
       datetime('2026-01-01', '+' || (n * 97) || ' seconds')
FROM numbers;

-- The bad rows: no email, a repeated id, an amount too large for the target, and no such date.
UPDATE orders SET email = NULL WHERE id = 17;
UPDATE orders SET id = 41 WHERE id = 2502;
UPDATE orders SET amount = 1250000.5 WHERE id = 9001;
UPDATE orders SET created_at = '2026-02-30 10:00:00' WHERE id = 15003;

-- Two days of a price list. On the second, coffee costs more, cocoa is new and sugar is gone.
CREATE TABLE prices (list_date DATE, sku TEXT, price DECIMAL(8, 2));
INSERT INTO prices VALUES
  ('2025-03-03', 'coffee', 8.50), ('2025-03-03', 'sugar', 1.20), ('2025-03-03', 'tea', 4.25),
  ('2025-03-04', 'cocoa', 5.75), ('2025-03-04', 'coffee', 9.10), ('2025-03-04', 'tea', 4.25);

-- One an hour, for ten days.
CREATE TABLE shipments (id INTEGER PRIMARY KEY, carrier TEXT NOT NULL, shipped_at TIMESTAMP NOT NULL);
INSERT INTO shipments
SELECT rowid, CASE rowid % 3 WHEN 0 THEN 'air' ELSE 'road' END, datetime('2025-03-01', '+' || (rowid - 1) || ' hours')
FROM orders WHERE rowid <= 240;
