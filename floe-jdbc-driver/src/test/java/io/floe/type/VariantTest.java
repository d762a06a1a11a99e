package io.floe.type;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Targets whose values have types of their own, and nested values as parameters. */
@Tag("values")
class VariantTest extends SceneTest {
  @Test
  void aValueKeepsItsOwnTypeOrTakesTheFirstMemberThatHoldsIt() throws Exception {
    scene.postgres(
        "CREATE TABLE t AS SELECT 5 AS id, 1.5::numeric(4, 2) AS n, timestamp(3) '2024-05-05 10:00:00.5' AS ts");
    scene.createEvents(
        "id Int32, v Variant(Array(Int32), Date, Int64, UUID), s Variant(String, UInt8), y Dynamic, g Geometry, j JSON");
    Client floe = scene.connect();
    floe.update("SET floe.severity = 'reject'");
    assertThat(
            floe.update(
                    "INSERT INTO ch.events VALUES (1, '42', '42', 'NULL', 'POINT(1 2)', '{}'), (2, '[1]', 42, 7, 'LINESTRING(1 2, 3 4)', '{}'), (3, NULL, 300, NULL, NULL, '{}'), (4, 1.5, 1, 1, NULL, '{}')")
                .count())
        .isEqualTo(3);
    floe.update("INSERT INTO ch.events (id, v, y) SELECT id, CAST(ts AS DATE), n FROM pg.t");
    floe.update(
        "INSERT INTO ch.events (id, y) SELECT id + 1, ts FROM pg.t SETTINGS floe.publish = 'direct'");
    assertThat(
            scene.events(
                "id, toString(v), variantType(v), toString(s), variantType(s), toString(y), dynamicType(y), variantType(g)"))
        .containsExactly(
            "1|42|Int64|42|String|NULL|String|Point",
            "2|[1]|Array(Int32)|42|UInt8|7|Int64|LineString",
            "3||None|300|String||None|None",
            "5|2024-05-05|Date||None|1.5|Decimal(4, 2)|None",
            "6||None||None|2024-05-05 10:00:00.500|DateTime64(3, 'UTC')|None");
    assertThat(floe.error(2005, "INSERT INTO ch.events (id, y) SELECT id, y FROM ch.events"))
        .contains("would lose the types");
  }

  @Test
  void listsMapsAndArraysAreParameters() throws Exception {
    scene.createEvents(
        "a Array(Nullable(String)), m Map(Int32, Array(Date)), n Array(Float64), t Tuple(Decimal(30, 2), Bool), j JSON");
    Connection connection = scene.connect().connection();
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO ch.events VALUES (?, ?, ?, ?, ?)")) {
      insert.setArray(1, connection.createArrayOf("VARCHAR", new String[] {"a\"b", null}));
      insert.setObject(2, Map.of(1, List.of(LocalDate.of(2024, 1, 31))));
      insert.setObject(3, new double[] {0.1, Double.NaN});
      insert.setObject(4, List.of(new BigDecimal("1234567890123456789012.34"), true));
      insert.setObject(5, Map.of("size", 3));
      insert.executeUpdate();
      // A pool discards a connection after the state 0A000.
      assertThat(Client.refusal(5006, () -> insert.setObject(1, new Object())).getSQLState())
          .isEqualTo("22018");
      List<Object> endless = new ArrayList<>();
      endless.add(endless);
      Client.refusal(5004, () -> insert.setObject(1, endless));
    }
    assertThat(scene.events("a, m, n, t, toString(j)"))
        .containsExactly(
            "['a\"b',NULL]|{1:['2024-01-31']}|[0.1,nan]|(1234567890123456789012.34,true)|{\"size\":3}");
  }
}
