# yaml-language-server: $schema=../../floe.schema.json
version: "0.2"

entities:
  - name: customers
    sink:
      accepted: { clickhouse: { connection: ch, table: customers } }
    policy: { severity: reject }
    schema:
      columns:
        - { name: email, type: string }
        - { name: card, type: string }
        - { name: phone, type: string }
        - { name: notes, type: string }
      checks:
        - { name: email_has_at, expression: "email LIKE '%@%'" }
    pii:
      columns:
        - { name: email, strategy: hash }
        - { name: card, strategy: mask, mask_pattern: "****{last4}" }
        - { name: phone, strategy: redact }
        - { name: notes, strategy: drop }

# The sandbox's databases.
env: { file: "${SANDBOX}/sandbox.yml" }
report: { path: "${SANDBOX}/report" }
credentials: { warehouse: { user: loader, password: "{{password}}" } }
connections:
  crm: { odbc: { connection_string: "Driver=SQLite3;Database=${SANDBOX}/crm.sqlite" } }
  ch: { clickhouse: { url: "{{url}}", database: examples, credentials: warehouse } }
