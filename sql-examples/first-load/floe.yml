# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

entities:
  - name: events
    sink:
      accepted: { clickhouse: { connection: ch, table: events } }
    policy: { severity: reject }  # keep the bad rows aside, and load the rest
    schema:
      primary_key: [id]
      columns:  # only those that have rules; the target's own types always count
        - { name: id, type: int64 }
        - { name: email, type: string, nullable: false }

# The sandbox's databases.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  odbc: { odbc: { connection_string: "Driver=SQLite3;Database=${SANDBOX}/shop.sqlite" } }
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
