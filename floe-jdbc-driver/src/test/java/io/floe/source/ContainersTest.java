package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.SceneTest;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.testcontainers.containers.JdbcDatabaseContainer;
import org.testcontainers.db2.Db2Container;
import org.testcontainers.mssqlserver.MSSQLServerContainer;
import org.testcontainers.oracle.OracleContainer;

/** Three profiles on their makers' own servers, under bin/check-containers. */
@Tag("containers")
class ContainersTest extends SceneTest {
  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void sqlServer() throws Exception {
    check(
        new MSSQLServerContainer("mcr.microsoft.com/mssql/server:2022-latest").acceptLicense(),
        "bigint; float; nvarchar(20); datetime2(6); nvarchar(max); varbinary(max)",
        "ALTER LOGIN sa WITH DEFAULT_LANGUAGE = British");
  }

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void oracle() throws Exception {
    check(
        new OracleContainer("gvenzl/oracle-free:23-slim-faststart"),
        "number(19); binary_double; varchar2(20); timestamp(6); clob; blob",
        "ALTER SESSION SET NLS_DATE_FORMAT = 'YYYY-MM-DD' NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF'");
  }

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void db2() throws Exception {
    check(
        new Db2Container("icr.io/db2_community/db2:11.5.8.0").acceptLicense(),
        "bigint; double; varchar(20); timestamp(6); clob; blob",
        "SET CURRENT ISOLATION = CS");
  }

  private void check(JdbcDatabaseContainer<?> server, String types, String setup) throws Exception {
    try (server) {
      server.start();
      try (Connection connection = server.createConnection("");
          Statement statement = connection.createStatement()) {
        statement.execute(setup);
        OrdersTable.fill(connection, types);
      }
      scene.properties.putAll(
          Map.of("ERP_USER", server.getUsername(), "ERP_PASSWORD", server.getPassword()));
      OrdersTable orders = new OrdersTable(scene, server.getJdbcUrl(), "credentials: erp");
      orders.check(true);
      assertThat(orders.connect().row("SELECT count(*), max(ts) FROM erp.orders"))
          .isEqualTo("4|2024-03-04 10:11:12.000002");
    }
  }
}
