-- The rows of orders.sql, of which there are @total.
CREATE DATABASE bench;
CREATE TABLE bench.orders (
  id bigint PRIMARY KEY, customer_id int, status varchar(16), amount decimal(12, 2), quantity smallint,
  email varchar(80), created_at datetime(6), note text);
SET GLOBAL innodb_buffer_pool_size = 1 << 30;
INSERT INTO bench.orders
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < @total)
SELECT n, n * 7919 % 100000, ELT(1 + n % 4, 'pending', 'paid', 'shipped', 'returned'), n * 37 % 1000000 * 0.01, 1 + n % 20,
       CASE WHEN n % 100 > 0 THEN CONCAT('user', n * 7919 % 100000, '@example.com') END,
       TIMESTAMP '2024-01-01 00:00:00' + INTERVAL 1234567 * n MICROSECOND,
       CASE WHEN n % 5 > 0 THEN CONCAT('Größe ', LEFT(SHA2(n, 256), 32)) END
FROM numbers;
