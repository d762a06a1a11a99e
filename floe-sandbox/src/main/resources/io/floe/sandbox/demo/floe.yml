version: "0.2"
env: { file: sandbox.yml }

credentials:
  warehouse: { user: loader, password: "{{password}}" }

connections:
  odbc:
    odbc: { connection_string: "Driver=SQLite3;Database=shop.sqlite" }
  ch:
    clickhouse: { url: "{{url}}", database: analytics, credentials: warehouse }

entities:
  - name: events
    sink:
      accepted: { format: clickhouse, clickhouse: { connection: ch, table: events } }
    policy: { severity: reject }
    schema:
      primary_key: [id]
      columns:
        - { name: id, type: int64 }
        - { name: email, type: string, nullable: false }
