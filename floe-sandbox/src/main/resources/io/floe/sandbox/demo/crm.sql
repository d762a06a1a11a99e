CREATE TABLE customers (id INTEGER PRIMARY KEY, email TEXT, card TEXT, phone TEXT, notes TEXT, country TEXT);
INSERT INTO customers VALUES
  (1, 'user1@example.com', '4111111111111111', '202-555-0101', 'prefers mail', 'FR'),
  (2, 'user2@example.com', '5555555555554444', NULL, NULL, 'DE'),
  (3, 'user3@example.com', '4242424242424242', '202-555-0103', 'asked for a refund', 'JP'),
  (4, 'user4.example.com', '4012888888881881', '202-555-0104', NULL, 'FR');
