package io.floe.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A masked column's raw value gets nowhere. Each raw value here holds the word "private". */
class PiiTest extends SceneTest {
  private static final String CONTRACT =
      """
      policy: { severity: reject },
          schema: { checks: [{ name: address, expression: "h LIKE '%@%'" }], columns: [{ name: h, type: string, trim: true }, { name: m, type: string },
            { name: r, type: string }, { name: n, type: date }, { name: d, type: int64 }] },
          pii: { columns: [{ name: h, strategy: hash }, { name: m, strategy: mask, mask_pattern: "*{last2}" },
            { name: r, strategy: redact }, { name: n, strategy: nullify }, { name: d, strategy: drop }] }\
      """;
  private static final String COLUMNS =
      "h FixedString(64), m String, r Nullable(String), n Nullable(Date)";
  private static final String LOAD = "INSERT INTO ch.events BY NAME SELECT * FROM pg.orders";
  private static final String HASH = Hashing.sha256().hashString("private@a", UTF_8).toString();

  @ParameterizedTest
  @ValueSource(strings = {"staged", "direct"})
  void notInATargetAFileARequestOrAMessage(String publish) throws Exception {
    scene.postgres(
        """
        CREATE TABLE orders (h text, m text, r text, n text, d text);
        INSERT INTO orders VALUES (' private@a', 'private12', NULL, '2000-01-01', '1'), ('private', 'private34', 'private', 'private', 'private')\
        """);
    scene.createEvents(COLUMNS);
    FaultProxy proxy = scene.proxy();
    Client floe =
        scene.connect(Scene.entity("rejected: { format: csv, path: rejected }", CONTRACT));
    String load =
        LOAD
            + " WHERE h <> 'private@b' SETTINGS log_comment = '${! this.h }', floe.publish = "
            + publish;

    List<String> told = new ArrayList<>(floe.update(load).warnings());
    told.add(
        Throwables.getStackTraceAsString(floe.refuses(4001, load + ", floe.severity = abort")));
    told.add(floe.plan(load));
    told.add(floe.plan("INSERT INTO ch.events (h, m, d) VALUES ('private@c', 'private', 1)"));

    assertThat(scene.events("*")).containsExactly(HASH + "|*12|\\N|\\N");
    assertThat(ContractTest.errors(floe)).containsExactly("1 cast_error:n cast_error:d address");
    assertThat(floe.row("SELECT DISTINCT row_data FROM floe.rejected"))
        .endsWith("\"m\":\"*34\",\"r\":\"[REDACTED]\",\"n\":null}");
    assertThat(proxy.requests())
        .anyMatch(request -> request.contains("log_comment=" + HASH))
        .noneMatch(request -> request.contains("private"));
    try (Stream<Path> files = Files.walk(scene.folder())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        told.add(Files.readString(file));
      }
    }
    assertThat(told).noneMatch(text -> text.contains("private"));
  }

  @Test
  void notInTheErrorOfASourceOrOfAnExpression() throws Exception {
    scene.postgres(
        "CREATE TABLE raw AS SELECT 'private@a' AS h; CREATE VIEW orders AS SELECT h, h::int::text"
            + " AS m FROM raw");
    scene.createEvents(COLUMNS);
    Client floe = scene.connect(Scene.entity("", CONTRACT));

    assertThat(Throwables.getStackTraceAsString(floe.refuses(3006, LOAD)))
        .contains("22P02", "withheld")
        .doesNotContain("private");
    assertThat(
            Throwables.getStackTraceAsString(
                floe.refuses(
                    2008, "INSERT INTO ch.events (h, m) SELECT h, CAST(h AS INT) FROM pg.raw")))
        .doesNotContain("private");
    assertThat(floe.rows("SELECT error FROM floe.runs"))
        .hasSize(2)
        .noneMatch(error -> error.contains("private"));
  }

  @Test
  void aMaskThatCannotFitAndMaskingTwiceAreRefusedAtPlanning() throws Exception {
    scene.createEvents(COLUMNS.replace("64", "32"));
    Client floe = scene.connect(Scene.entity("", CONTRACT));

    assertThat(floe.error(2004, "INSERT INTO ch.events (h) VALUES ('a')"))
        .contains("column h", "hash");
    assertThat(
            floe.error(
                2002,
                "INSERT INTO ch.events (h) SELECT upper(v) FROM (SELECT JSON_VALUE(row_data, '$.h')"
                    + " AS v FROM floe.rejected GROUP BY row_data)"))
        .contains("twice");
  }
}
