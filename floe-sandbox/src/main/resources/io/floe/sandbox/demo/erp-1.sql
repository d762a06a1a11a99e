CREATE TABLE customers (id INTEGER PRIMARY KEY, email TEXT, valid_to DATE);
INSERT INTO customers VALUES
  (1, 'ada@example.com', '9999-12-31'), (2, NULL, '2027-06-30'), (3, 'eve@example.com', '2026-01-31');
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, amount DECIMAL(6, 2));
INSERT INTO orders VALUES (10, 1, 19.90), (11, 2, 5.00), (12, 3, 120.50);
