package io.floe.clickhouse.schema;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.error.FloeException;

/** Creates the database of a mirror. */
public final class NewDatabase {
  private NewDatabase() {}

  /**
   * Unless it exists in any letter case. It may be the connection's own, without which the server
   * takes no request.
   */
  public static void createIfMissing(
      ClickHouseServer server, String database, Cancellation cancellation) {
    String create = "CREATE DATABASE IF NOT EXISTS " + Sql.name(database);
    try {
      // The statement needs its grant even if it does nothing.
      if (server
          .query(
              "SELECT 1 FROM system.databases WHERE lowerUTF8(name) = lowerUTF8(%s)"
                  .formatted(Sql.text(database)),
              cancellation)
          .isEmpty()) {
        server.query(create, cancellation);
      }
    } catch (FloeException e) {
      if (e.fault().number() != ClickHouseErrors.UNKNOWN_DATABASE
          || !database.equals(server.config().database())) {
        throw e;
      }
      try (ClickHouseServer elsewhere = server.in("system")) {
        elsewhere.query(create, cancellation);
      }
    }
  }
}
