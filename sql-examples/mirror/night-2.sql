-- One table at a time, so that the warnings come in order.
SET floe.parallelism = 1;

-- Since then, customer 2 was mended, customer 3 and order 12 were deleted, customers got a column,
-- amount got more digits, and returns is new. The same call brings all of that over.
CALL floe.run('erp');

SELECT * FROM ch.mirrored.customers ORDER BY id;

SELECT * FROM ch.mirrored.orders ORDER BY id;

-- The proof, value by value.
CALL floe.verify('erp');
