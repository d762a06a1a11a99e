# Every key of floe.schema.json at least once. JsonSchemaTest varies each place, and asks the reader.
version: "0.2"
metadata: { owner: data }
report: { path: report, formatter: json, clickhouse: { connection: ch, database: floe }, lease: 60s, retention: P90D }
lineage:
  url: http://marquez:5000
  endpoint: api/v1/lineage
  namespace: warehouse
  api_key: "${PASSWORD}"
  timeout_secs: 5
  max_failures: 3
  job_name: nightly
  producer: urn:example
env: { file: least.yml, vars: { region: eu } }
credentials:
  login: { user: etl, password: "${PASSWORD}" }
  mounted: { user: etl, password_file: least.yml }
connections:
  erp:
    odbc:
      connection_string: DSN=erp
      credentials: login
      schema: sales
      fetch_size: 100
      time_zone: Europe/Paris
      profile: auto
      connect_timeout: 30s
      isolation: process
      environment: { NLS_LANG: .AL32UTF8 }
      partitions: { orders: { column: id, count: 2 } }
  crm:
    jdbc: { url: "jdbc:postgresql://crm/crm", jars: [driver.jar] }
  ch:
    clickhouse:
      url: https://warehouse
      database: analytics
      settings: { max_insert_threads: 2 }
      nodes: ["https://one:8443", "https://two:8443"]
      proxy: http://proxy:3128
      ca_file: ca.pem
      client_certificate: loader.p12
      client_certificate_password: changeit
      connect_timeout: 10s
      timeout: 5m
      compression: auto
entities:
  - name: named
    metadata: { owner: data }
    incremental_mode: row
    watermark: { column: id, lookback: 10 }
    source:
      format: odbc
      odbc: { connection: erp, query: SELECT 1, partition: { column: id, count: 2 } }
      path: orders
      cast_mode: strict
      options: { null_values: [N/A], out_of_range: reject }
    sink:
      write_mode: merge_scd2
      accepted:
        format: clickhouse
        path: events
        clickhouse: { connection: ch, table: events, publish: auto }
        merge:
          ignore_columns: [card]
          compare_columns: [phone]
          scd2: { current_flag_column: is_current, valid_from_column: since, valid_to_column: until }
      rejected: { format: csv, path: rejected }
    policy: { severity: reject, max_rejected_rows: 10, max_rejected_ratio: 0.5, allow_empty: false }
    schema:
      primary_key: [id]
      unique_keys: [[id]]
      columns:
        - { name: id, type: int64, nullable: false, unique: true, trim: true, source: key }
        - { name: card, type: string }
        - { name: phone, type: string }
        - { name: email, type: string }
        - { name: due, type: date, format: dd/MM/yyyy, null_values: ["0"], out_of_range: clamp }
        - { name: amount, type: decimal, decimal_separator: ",", grouping_separator: "." }
      references: [{ name: known, columns: [id], table: ch.customers, key: [id], severity: warn }]
      assertions: [{ name: enough, expression: count(*) > 0, severity: warn }]
      checks: [{ name: positive, expression: id > 0, severity: warn }]
      normalize_columns: { enabled: true, strategy: lower }
      mismatch: { missing_columns: fill_nulls, extra_columns: ignore }
    pii:
      columns:
        - { name: card, strategy: mask, mask_pattern: "{last4}" }
        - { name: phone, strategy: redact, redact_value: hidden }
        - { name: email, strategy: hash, key: "${PASSWORD}" }
  - name: inline_odbc
    source: { odbc: { connection_string: DSN=erp, query: SELECT 1 } }
    sink:
      accepted: { clickhouse: { url: "http://warehouse", table: events } }
      rejected: { clickhouse: { url: "http://warehouse", table: rejects } }
  - name: inline_jdbc
    source: { format: jdbc, jdbc: { url: "jdbc:postgresql://crm/crm", query: SELECT 1 } }
    sink: { accepted: { clickhouse: { connection: ch, table: events } } }
  - name: synced
    source: { format: sql, sql: { query: SELECT 1 } }
    sink:
      write_mode: merge_scd1
      accepted:
        clickhouse:
          connection: ch
          table: synced
          create: { engine: MergeTree, order_by: id, partition_by: id, ttl: due }
        merge: { on_missing: delete }
    policy: { replay: true, max_deleted_ratio: 0.5 }
    schema:
      primary_key: [id]
      columns: [{ name: id, type: int64 }]
      schema_evolution: { mode: widen, on_incompatible: fail }
mirrors:
  - name: erp
    from: { connection: erp, schema: sales, include: ["*"], exclude: [tmp], views: false }
    to: { connection: ch, database: erp, prefix: erp_, adopt: false }
    defaults: { policy: { severity: warn } }
    tables:
      orders: { schema: { columns: [{ name: email, trim: true }] } }
