# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

entities:
  - name: signups
    sink:
      accepted: { clickhouse: { connection: ch, table: signups } }
    policy: { severity: reject }
    schema:
      columns:
        - { name: email, type: string, nullable: false, unique: true }

# The sandbox's databases.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
