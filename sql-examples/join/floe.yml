# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

# The sandbox's databases.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  odbc: { odbc: { connection_string: "Driver=SQLite3;Database=${SANDBOX}/shop.sqlite" } }
  crm: { odbc: { connection_string: "Driver=SQLite3;Database=${SANDBOX}/crm.sqlite" } }
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
