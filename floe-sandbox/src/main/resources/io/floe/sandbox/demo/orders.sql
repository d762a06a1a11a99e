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
