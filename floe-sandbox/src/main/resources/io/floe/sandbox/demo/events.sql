CREATE TABLE analytics.events (
  id Int64,
  email String,
  amount Nullable(Decimal(8, 2)),
  created_at Nullable(DateTime64(6, 'UTC'))
) ENGINE = MergeTree ORDER BY id
