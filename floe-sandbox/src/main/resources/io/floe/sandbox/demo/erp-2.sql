-- The ERP of erp-1.sql a day later: a mended row, deletes, a new column, a wider column and a new table.
CREATE TABLE customers (id INTEGER PRIMARY KEY, email TEXT, valid_to DATE, tier TEXT);
INSERT INTO customers VALUES (1, 'ada@example.com', '9999-12-31', 'gold'), (2, 'bob@example.com', '2027-06-30', NULL);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, amount DECIMAL(12, 3));
INSERT INTO orders VALUES (10, 1, 19.90), (11, 2, 5.00), (13, 1, 250000.125);
CREATE TABLE returns (order_id INTEGER, reason TEXT);
INSERT INTO returns VALUES (11, 'too small');
