# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

entities:
  - name: shipments
    incremental_mode: row
    watermark: { column: shipped_at, lookback: PT2H }  # longer than the source's longest transaction
    source:
      odbc: { connection: odbc, query: "SELECT id, carrier, shipped_at FROM shipments" }
    sink:
      write_mode: append
      accepted: { clickhouse: { connection: ch, table: shipments } }
    schema:
      primary_key: [id]  # by which a row that is read again is known
      columns:
        - { name: id, type: int64 }

# The sandbox's databases.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  odbc: { odbc: { connection_string: "Driver=SQLite3;Database=${SANDBOX}/shop.sqlite" } }
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
