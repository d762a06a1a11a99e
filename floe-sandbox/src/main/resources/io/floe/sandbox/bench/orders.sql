-- The benchmark's rows. Every hundredth order lacks the email that the contract requires.
CREATE FUNCTION make_orders(total bigint)
RETURNS TABLE (id bigint, customer_id int, status text, amount numeric, quantity smallint, email text, created_at timestamp, note text)
LANGUAGE sql STABLE AS $$
  SELECT n, customer::int, (ARRAY['pending', 'paid', 'shipped', 'returned'])[1 + n % 4], n * 37 % 1000000 * 0.01, (1 + n % 20)::smallint,
         CASE WHEN n % 100 > 0 THEN format('user%s@example.com', customer) END,
         timestamp '2024-01-01' + interval '1234567 microseconds' * n,
         CASE WHEN n % 5 > 0 THEN 'Größe ' || left(encode(sha256(n::text::bytea), 'hex'), 32) END
  FROM (SELECT n, n * 7919 % 100000 AS customer FROM (SELECT generate_series(1, total) AS n) numbers) seeds
$$;

CREATE UNLOGGED TABLE model (
  id bigint PRIMARY KEY, customer_id int, status varchar(16), amount numeric(12, 2), quantity smallint,
  email varchar(80), created_at timestamp, note text);
