package io.floe.type;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In a column of VALUES or of a batch, each value behaves as it would alone. */
class MixedValuesTest extends SceneTest {
  private static final String ENTITY =
      Scene.entity(
          "", "policy: { severity: reject }, source: { options: { null_values: ['-1'] } }");

  @Test
  void literalsKeepTheirOwnTypes() throws Exception {
    scene.createEvents("id Int8, n Nullable(Int8), f Float32, s String");

    scene
        .connect(ENTITY)
        .update(
            """
        INSERT INTO ch.events VALUES (1, 7.0, 0.30000000000000004e0, 1e10), (2, '7.0', 0, ''), (3, '-1', 1, X'41'), (4, -1, '2', 1.50),
          (5, TRUE, 0, TRUE), (6, 0, 0.30000000000000004, '')""");

    assertThat(scene.events("*"))
        .containsExactly("1|7|0.3|10000000000.0", "3|\\N|1|A", "4|-1|2|1.50", "5|1|0|true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"VALUES (?, ?)", "VALUES (?, COALESCE(?, NULL))", "SELECT ?, ?"})
  void soDoParameters(String source) throws Exception {
    scene.createEvents("id Int8, n Nullable(Int8)");
    List<Object> values = Arrays.asList(7, "7.0", "-1", -1, new BigDecimal("7.0"), true, null, "x");

    try (PreparedStatement insert =
        scene.connect(ENTITY).connection().prepareStatement("INSERT INTO ch.events " + source)) {
      for (int id = 0; id < values.size(); id++) {
        insert.setInt(1, id);
        insert.setObject(2, values.get(id));
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).containsExactly(1, 0, 1, 1, 1, 1, 1, 0);
    }

    assertThat(scene.events("*")).containsExactly("0|7", "2|\\N", "3|-1", "4|7", "5|1", "6|\\N");
  }
}
