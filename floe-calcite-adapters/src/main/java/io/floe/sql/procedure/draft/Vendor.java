package io.floe.sql.procedure.draft;

import io.floe.clickhouse.client.ClickHouseDialect;
import io.floe.source.Dialect;
import io.floe.source.vendor.mariadb.MariaDbDialect;
import io.floe.source.vendor.postgresql.PostgresDialect;
import io.floe.source.vendor.sqlite.SqliteDialect;

/** The databases whose own type names say more than the types that they are read as. */
enum Vendor {
  POSTGRES,
  MARIADB,
  SQLITE,
  CLICKHOUSE,
  OTHER;

  static Vendor of(Dialect dialect) {
    return dialect instanceof PostgresDialect
        ? POSTGRES
        : dialect instanceof MariaDbDialect
            ? MARIADB
            : dialect instanceof SqliteDialect
                ? SQLITE
                : dialect instanceof ClickHouseDialect ? CLICKHOUSE : OTHER;
  }
}
