# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

entities:
  - name: payments
    sink:
      accepted: { clickhouse: { connection: ch, table: payments } }
    policy:
      severity: reject
      max_rejected_ratio: 0.8  # with more rejects than this, nothing is loaded
    schema:
      primary_key: [id]
      columns:
        - { name: id, type: int64 }
        - { name: currency, type: string, nullable: false, trim: true }
      checks:
        - { name: positive_amount, expression: "amount > 0" }

# The sandbox's databases.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
