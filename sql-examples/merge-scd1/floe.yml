# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

entities:
  - name: latest_prices
    sink:
      write_mode: merge_scd1  # a row replaces the one that has its primary key
      accepted: { clickhouse: { connection: ch, table: latest_prices } }
    schema:
      primary_key: [sku]
      columns:
        - { name: sku, type: string }

# The sandbox's databases.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  odbc: { odbc: { connection_string: "Driver=SQLite3;Database=${SANDBOX}/shop.sqlite" } }
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
