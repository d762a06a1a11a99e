version: "0.2"
credentials:
  source: { user: etl, password: "${DB_PASSWORD}" }
  warehouse: { user: loader, password: "${CH_PASSWORD}" }
connections:
  odbc:
    odbc: { connection_string: "${PG_ODBC}" }
  isolated:
    odbc: { connection_string: "${PG_ODBC}", isolation: process, partitions: &one { orders: { column: id, count: 1 } } }
  single:
    odbc: { connection_string: "${PG_ODBC}", partitions: *one }
  jdbc_single:
    jdbc: { url: "${PG_URL}", credentials: source, partitions: *one }
  mysql_odbc:
    odbc: { connection_string: "${MYSQL_ODBC}" }
  mysql_jdbc:
    jdbc: { url: "${MYSQL_URL}" }
  jdbc:
    jdbc: { url: "${PG_URL}", credentials: source }
  ch:
    clickhouse: { url: "${CH_URL}", database: bench, credentials: warehouse }
# The table ch.plain has no entity.
entities:
  - name: events
    source: { sql: { query: "SELECT * FROM ${SOURCE}" } }
    sink: { accepted: { clickhouse: { connection: ch, table: events } } }
    policy: { severity: reject }
    schema:
      primary_key: [id]
      columns: &columns
        - { name: id, type: int64 }
        - { name: email, type: string, nullable: false }
      checks: &checks
        - { name: amount_not_negative, expression: "amount >= 0" }
  - name: keyless
    sink: { accepted: { clickhouse: { connection: ch, table: keyless } } }
    policy: { severity: reject }
    schema: { columns: *columns, checks: *checks }
  - name: monthly
    sink: { write_mode: merge_scd1, accepted: { clickhouse: { connection: ch, table: monthly } } }
    policy: { severity: reject }
    schema: { primary_key: [id], columns: *columns, checks: *checks }
mirrors:
  - { name: first, from: &all { connection: jdbc, include: [orders, small_*] }, to: { connection: ch, database: first } }
  - { name: next, from: *all, to: { connection: ch, database: next } }
  - { name: merged, from: &orders { connection: jdbc, include: [orders] }, to: { connection: ch, database: merged } }
  - { name: verified, from: *orders, to: { connection: ch, database: verified } }
  - name: replaced
    from: *orders
    to: { connection: ch, database: replaced }
    defaults: { sink: { write_mode: overwrite } }
