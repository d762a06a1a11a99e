# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

entities:
  - name: price_history
    sink:
      write_mode: merge_scd2  # a changed row closes its key's current version, and becomes the next
      accepted: { clickhouse: { connection: ch, table: price_history } }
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
