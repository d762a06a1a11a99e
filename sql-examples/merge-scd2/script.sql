-- The driver fills the three columns of the history.
CALL floe.native_execute('ch', 'CREATE OR REPLACE TABLE price_history (
  sku String, price Decimal(8, 2), __floe_is_current Bool,
  __floe_valid_from DateTime64(6), __floe_valid_to Nullable(DateTime64(6))
) ENGINE = MergeTree ORDER BY sku');

INSERT INTO ch.price_history (sku, price)
SELECT sku, price FROM odbc.prices WHERE list_date = DATE '2025-03-03';

-- Coffee has changed, and gets a second version. Tea has not, and keeps its first.
INSERT INTO ch.price_history (sku, price)
SELECT sku, price FROM odbc.prices WHERE list_date = DATE '2025-03-04';

SELECT sku, price, __floe_is_current AS is_current, __floe_valid_to IS NOT NULL AS has_ended,
       DENSE_RANK() OVER (ORDER BY __floe_valid_from) AS since_load
FROM ch.price_history ORDER BY sku, __floe_valid_from;
