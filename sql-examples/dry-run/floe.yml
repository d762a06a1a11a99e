# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

entities:
  - name: trial
    sink:
      accepted: { clickhouse: { connection: ch, table: trial } }
    policy: { severity: reject }
    schema:
      primary_key: [id]
      columns:
        - { name: id, type: int64 }
      checks:
        - { name: at_least_one, expression: "amount >= 1", severity: warn }  # counted, and loaded

# The sandbox's databases.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  odbc: { odbc: { connection_string: "Driver=SQLite3;Database=${SANDBOX}/shop.sqlite" } }
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
