package io.floe.type;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** ClickHouse's JSON type, whose stored value depends on more than its own text. */
@Tag("values")
class JsonTest extends SceneTest {
  /** What ClickHouse does to a value depends on the rows before it, so many share a few paths. */
  @Test
  void randomJsonReadsBackEqualOrIsRejected() throws Exception {
    Random random = new Random(7);
    List<String> documents =
        Stream.generate(() -> "{\"a\":" + randomJson(random, 3) + "}").limit(1000).toList();
    scene.createEvents("id Int32, v JSON");
    Client floe = scene.connect();

    floe.update(
        "INSERT INTO ch.events VALUES "
            + Streams.mapWithIndex(documents.stream(), (json, i) -> "(" + i + ", '" + json + "')")
                .collect(joining(", "))
            + " SETTINGS floe.severity = reject, floe.batch_rows = 500");

    ObjectMapper mapper =
        new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    Comparator<JsonNode> byValue =
        (a, b) ->
            a.isNumber() && b.isNumber()
                ? a.decimalValue().compareTo(b.decimalValue())
                : a.equals(b) ? 0 : 1;
    List<String> rows = floe.rows("SELECT id, v FROM ch.events");
    assertThat(rows).hasSizeGreaterThan(500);
    for (String row : rows) {
      List<String> parts = Splitter.on('|').splitToList(row);
      String sent = documents.get(Integer.parseInt(parts.get(0)));
      assertThat(mapper.readTree(sent).equals(byValue, mapper.readTree(parts.get(1))))
          .as("%s read as %s", sent, row)
          .isTrue();
    }
  }

  private static String randomJson(Random random, int depth) {
    List<String> plain =
        List.of(
            "null",
            "true",
            "false",
            "0",
            "1",
            "-1",
            "1.5",
            "2.0",
            "1e19",
            "9007199254740993",
            "10000000000000000000",
            "\"\"",
            "\"1\"",
            "\"true\"",
            "\"[1]\"",
            "\"2024-02-30\"",
            "\"2024-01-02 10:00:00.1\"");
    return switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 0, 1 -> plain.get(random.nextInt(plain.size()));
      case 2, 3 ->
          Stream.generate(() -> randomJson(random, depth - 1))
              .limit(random.nextInt(4))
              .collect(joining(",", "[", "]"));
      default ->
          Stream.of("a", "b", "")
              .filter(key -> random.nextBoolean())
              .map(key -> '"' + key + "\":" + randomJson(random, depth - 1))
              .collect(joining(",", "{", "}"));
    };
  }

  @Test
  void aSlashIsReadAsItWasWritten() throws Exception {
    scene.createEvents("a Array(String), j JSON, g Geometry");
    Client floe = scene.connect();
    floe.update("INSERT INTO ch.events (a, j) VALUES ('[\"a/\\\\/\"]', '{\"u\":\"a/b\"}')");

    for (int escapes : List.of(0, 1)) {
      assertThat(
              floe.row(
                  "SELECT * FROM ch.events SETTINGS output_format_json_escape_forward_slashes = "
                      + escapes))
          .isEqualTo("[\"a/\\\\/\"]|{\"u\":\"a/b\"}|null");
    }
  }
}
