# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

mirrors:
  - name: erp
    from: { connection: odbc }
    to: { connection: ch, database: mirrored }
    tables:  # optional: rules for single tables
      customers:
        schema: { columns: [{ name: email, nullable: false }] }

# The sandbox's databases. NIGHT is 1 or 2, and picks the ERP as it is on that night.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  odbc: { odbc: { connection_string: "Driver=SQLite3;Database=${SANDBOX}/erp-${NIGHT}.sqlite" } }
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
