# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

entities:
  - name: price_list
    sink:
      accepted: { clickhouse: { connection: ch, table: price_list } }
    schema:
      primary_key: [sku]
      columns:
        - { name: sku, type: string }
      checks:  # the default severity is abort: one bad row, and the old list stays
        - { name: positive_price, expression: "price > 0" }

# The sandbox's databases.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  odbc: { odbc: { connection_string: "Driver=SQLite3;Database=${SANDBOX}/shop.sqlite" } }
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
