package io.floe.jdbc;

import static io.floe.testing.ResultColumns.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The calls that DBeaver's generic driver makes, in its order. DBeaver itself does not run here.
 */
class DbeaverTest extends SceneTest {
  @Test
  void connectsBrowsesReadsAndLoads() throws Exception {
    scene.postgres(
        """
        CREATE TABLE order_lines (line int, id bigint, email text, PRIMARY KEY (id, line));
        INSERT INTO order_lines SELECT 1, g, nullif(g, 2) FROM generate_series(1, 300) g;
        CREATE VIEW "Big orders" AS SELECT id FROM order_lines
        """);
    scene.createEvents("id Int64, email String");
    Connection connection = scene.connect(Scene.EVENTS.formatted("reject")).connection();

    connect(connection);
    browse(connection.getMetaData());
    readAndLoad(connection);
  }

  private static void connect(Connection connection) throws SQLException {
    connection.setAutoCommit(true);
    connection.setClientInfo("ApplicationName", "DBeaver");
    DatabaseMetaData metadata = connection.getMetaData();

    assertThat(connection.getTransactionIsolation())
        .isEqualTo(metadata.getDefaultTransactionIsolation());
    assertThat(
            List.of(
                metadata.getDriverName(),
                metadata.getDatabaseProductName(),
                metadata.getIdentifierQuoteString()))
        .containsExactly("Floe JDBC", "Floe", "\"");
    assertThat(
            List.of(
                metadata.isReadOnly(),
                metadata.supportsTransactions(),
                metadata.supportsCatalogsInDataManipulation()))
        .containsOnly(false);
    assertThat(metadata.getSQLKeywords()).contains("SETTINGS");
    assertThat(read(metadata.getTypeInfo(), "TYPE_NAME", "DATA_TYPE"))
        .contains("BIGINT|-5", "VARCHAR|12");
    assertThat(read(metadata.getCatalogs(), "TABLE_CAT")).isEmpty();
    assertThat(read(metadata.getSchemas(null, "%"), "TABLE_SCHEM", "TABLE_CATALOG"))
        .containsExactly("ch|null", "floe|null", "lite|null", "pg|null");
    assertThat(Arrays.asList(connection.getCatalog(), connection.getSchema())).containsOnlyNulls();
    assertThat(connection.isValid(5)).isTrue();
  }

  private static void browse(DatabaseMetaData metadata) throws SQLException {
    assertThat(read(metadata.getTables(null, "pg", "%", null), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("order_lines|TABLE", "Big orders|VIEW");
    assertThat(
            read(
                metadata.getColumns(null, "pg", "order\\_lines", "%"),
                "COLUMN_NAME",
                "TYPE_NAME",
                "IS_NULLABLE"))
        .containsExactly("line|INTEGER|NO", "id|BIGINT|NO", "email|VARCHAR|YES");
    assertThat(read(metadata.getColumns(null, "pg", "%", "%"), "TABLE_NAME"))
        .containsExactly("Big orders", "order_lines", "order_lines", "order_lines");
    for (String table : Arrays.asList("order_lines", null, "%")) {
      assertThat(
              read(
                  metadata.getPrimaryKeys(null, "pg", table),
                  "TABLE_NAME",
                  "COLUMN_NAME",
                  "KEY_SEQ"))
          .containsExactly("order_lines|id|1", "order_lines|line|2");
    }
    assertThat(read(metadata.getImportedKeys(null, "pg", "order_lines"), "FK_NAME")).isEmpty();
    assertThat(read(metadata.getIndexInfo(null, "pg", "order_lines", false, true), "INDEX_NAME"))
        .isEmpty();
    assertThat(read(metadata.getFunctions(null, "floe", "%"), "FUNCTION_NAME"))
        .contains("native_query");
    assertThat(read(metadata.getProcedures(null, "floe", "%"), "PROCEDURE_NAME")).contains("run");
    assertThat(read(metadata.getColumns(null, "floe", "%", "%"), "TABLE_NAME", "COLUMN_NAME"))
        .contains("runs|status", "rejected|row_data", "settings|origin");
  }

  private static void readAndLoad(Connection connection) throws SQLException {
    try (Statement statement =
        connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY)) {
      statement.setMaxRows(200);
      statement.setFetchSize(200);
      assertThat(statement.execute("SELECT x.* FROM pg.\"Big orders\" x ORDER BY x.id DESC"))
          .isTrue();
      assertThat(read(statement.getResultSet(), "id")).hasSize(200).startsWith("300");
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getLargeUpdateCount()).isEqualTo(-1);

      // The limit of the grid stays set, and must not cut the load.
      assertThat(statement.execute("INSERT INTO ch.events\r\nSELECT id, email FROM pg.order_lines"))
          .isFalse();
      assertThat(statement.getLargeUpdateCount()).isEqualTo(299);
      assertThat(Client.messages(statement.getWarnings()))
          .singleElement()
          .asString()
          .startsWith("FLOE-9004");
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getLargeUpdateCount()).isEqualTo(-1);
    }
  }
}
