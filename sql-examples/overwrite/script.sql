CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE price_list
  (sku String, price Decimal(8, 2)) ENGINE = MergeTree ORDER BY sku');

INSERT INTO ch.price_list SELECT sku, price FROM odbc.prices WHERE list_date = DATE '2025-03-03';

SELECT * FROM ch.price_list ORDER BY sku;

-- The new rows fill a copy of the table, which then takes its place: readers see one list or the other.
INSERT OVERWRITE ch.price_list SELECT sku, price FROM odbc.prices WHERE list_date = DATE '2025-03-04';

SELECT * FROM ch.price_list ORDER BY sku;

-- An overwrite with no rows is aborted, since an empty source is often a fault. Say so if you mean it.
INSERT OVERWRITE ch.price_list SELECT sku, price FROM odbc.prices WHERE list_date = DATE '2025-03-05'
SETTINGS floe.allow_empty = true;

SELECT count(*) AS prices FROM ch.price_list;
