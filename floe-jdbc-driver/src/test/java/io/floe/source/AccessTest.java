package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.github.spannm.jackcess.ColumnBuilder;
import io.github.spannm.jackcess.DataType;
import io.github.spannm.jackcess.Database;
import io.github.spannm.jackcess.DatabaseBuilder;
import io.github.spannm.jackcess.Table;
import io.github.spannm.jackcess.TableBuilder;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import net.ucanaccess.jdbc.UcanaccessDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real Access files, through mdbtools' ODBC driver and through UCanAccess, which runs Access's SQL.
 */
class AccessTest extends SceneTest {
  private void create(String note) throws IOException {
    try (Database file =
        DatabaseBuilder.create(
            Database.FileFormat.V2010, scene.folder().resolve("shop.accdb").toFile())) {
      Table table =
          new TableBuilder("Order Details")
              .addColumn(new ColumnBuilder("id", DataType.LONG))
              .addColumn(new ColumnBuilder("name", DataType.TEXT))
              .addColumn(new ColumnBuilder("note", DataType.MEMO))
              .addColumn(new ColumnBuilder("price", DataType.MONEY))
              .addColumn(new ColumnBuilder("weight", DataType.DOUBLE))
              .addColumn(new ColumnBuilder("share", DataType.FLOAT))
              .addColumn(new ColumnBuilder("sold", DataType.SHORT_DATE_TIME))
              .addColumn(new ColumnBuilder("paid", DataType.BOOLEAN))
              .withPrimaryKey("id")
              .toTable(file);
      table.addRow(
          -1,
          "Größe жé",
          note,
          new BigDecimal("1234.5678"),
          1234567.891,
          0.1f,
          LocalDateTime.of(1968, 2, 29, 13, 14, 15),
          true);
      table.addRow(2, null, null, null, null, null, null, false);
    }
    scene.createEvents(
        "id Int32, name Nullable(String), note Nullable(String), price Nullable(Decimal(19, 4)), weight Nullable(Float64), share Nullable(Float32), sold Nullable(DateTime64(0, 'UTC')), paid Bool");
  }

  private Client connect(String driver) throws Exception {
    Class.forName(UcanaccessDriver.class.getName());
    return scene.connect(
        "  shop: { "
            + (driver.equals("mdbtools")
                ? "odbc: { connection_string: 'Driver=MDBTools;DBQ=shop.accdb' }"
                : "jdbc: { url: 'jdbc:ucanaccess://%s;immediatelyReleaseResources=true', profile: %s }"
                    .formatted(scene.folder().resolve("shop.accdb"), driver))
            + " }\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mdbtools", "access", "generic"})
  void aTableIsLoadedAndFiltered(String driver) throws Exception {
    create("ж".repeat(3000));
    Client floe = connect(driver);
    floe.update("INSERT INTO ch.events SELECT * FROM shop.\"Order Details\"");
    assertThat(scene.events("id, name, note = repeat('ж', 3000), price, weight, share, sold, paid"))
        .containsExactly(
            "-1|Größe жé|1|1234.5678|1234567.891|0.1|1968-02-29 13:14:15|true",
            "2|\\N|\\N|\\N|\\N|\\N|\\N|false");
    assertThat(
            floe.row(
                "SELECT id FROM shop.\"Order Details\" WHERE sold > TIMESTAMP '1968-02-29 13:14:14' AND price > 1"))
        .isEqualTo("-1");
    assertThat(floe.rows("SELECT id FROM shop.\"Order Details\" LIMIT 1")).hasSize(1);
    assertThat(floe.row("SELECT count(*) FROM shop.\"Order Details\"")).isEqualTo("2");
  }

  @Test
  void aTextThatMdbToolsCutsFailsTheLoad() throws Exception {
    create("x".repeat(20_000));
    assertThat(
            connect("mdbtools")
                .error(3006, "INSERT INTO ch.events SELECT * FROM shop.\"Order Details\""))
        .contains("16 kB", "UCanAccess", "untouched");
  }
}
