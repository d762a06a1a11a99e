CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE latest_prices
  (sku String, price Decimal(8, 2)) ENGINE = MergeTree ORDER BY sku');

-- The entity's write_mode makes each INSERT a merge.
INSERT INTO ch.latest_prices SELECT sku, price FROM odbc.prices WHERE list_date = DATE '2025-03-03';

SELECT * FROM ch.latest_prices ORDER BY sku;

-- Cocoa is added and coffee replaced. Sugar is not in this list, and stays.
INSERT INTO ch.latest_prices SELECT sku, price FROM odbc.prices WHERE list_date = DATE '2025-03-04';

SELECT * FROM ch.latest_prices ORDER BY sku;
