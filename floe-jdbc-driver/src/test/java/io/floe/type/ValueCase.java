package io.floe.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.Sources;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One block of values.txt.
 *
 * @param values each literal of the source, and what becomes of it
 */
record ValueCase(String source, String type, String target, Map<String, String> values) {
  static List<ValueCase> all() throws IOException {
    String file = Resources.toString(Resources.getResource("values.txt"), UTF_8);
    return Splitter.onPattern("\n(?=\\w)")
        .splitToStream(file)
        .skip(1)
        .map(
            block -> {
              List<String> lines = block.lines().toList();
              List<String> head = Splitter.on('|').trimResults().splitToList(lines.get(0));
              Map<String, String> values =
                  Splitter.on('\n')
                      .omitEmptyStrings()
                      .trimResults()
                      .withKeyValueSeparator(Splitter.on("=>").trimResults())
                      .split(String.join("\n", lines.subList(1, lines.size())));
              return new ValueCase(head.get(0), head.get(1), head.get(2), values);
            })
        .toList();
  }

  /** MySQL gets MariaDB's cases, but it has no UUID and respells JSON. */
  static List<ValueCase> ofThisRun() throws IOException {
    return Sources.Provider.runsMySql()
        ? all().stream()
            .filter(one -> one.source.equals("maria") && !one.type.matches("uuid|json"))
            .map(one -> new ValueCase("mysql", one.type, one.target, one.values))
            .toList()
        : all();
  }

  /** For the source. */
  String script(String table) {
    return "CREATE TABLE %s (id integer, v %s); INSERT INTO %1$s VALUES %s;\n"
        .formatted(
            table,
            type,
            Streams.mapWithIndex(
                    values.keySet().stream(), (literal, id) -> "(" + id + ", " + literal + ")")
                .collect(joining(", ")));
  }

  String targetColumns() {
    return "id Int32, v "
        + (target.matches("(Array|Map|Tuple|LowCardinality).*")
            ? target
            : "Nullable(" + target + ")");
  }

  /** Holds a target, and the run that loaded it, to the expected outcomes. */
  void check(Scene scene, Client floe, String table, String runId)
      throws IOException, SQLException {
    String shown =
        target.equals("String")
            ? "if(isValidUTF8(v) AND position(v, '\\0') = 0, concat('[', v, ']'), hex(v))"
            : "v";
    List<String> outcomes =
        new ArrayList<>(
            scene
                .clickHouse("SELECT id, %s FROM $db.%s FORMAT TSVRaw".formatted(shown, table))
                .replace('\t', '|')
                .lines()
                .toList());
    for (String reject :
        floe.rows("SELECT row_index, errors FROM floe.rejected WHERE run_id = '" + runId + "'")) {
      // A value that fails its cast may break not_null first.
      outcomes.add(reject.replaceFirst("\\|.*\"rule\":\"(\\w+)\".*", "|$1"));
    }
    assertThat(outcomes)
        .as(toString())
        .containsExactlyInAnyOrderElementsOf(
            Streams.mapWithIndex(
                    values.values().stream(),
                    (outcome, id) -> id + "|" + outcome.replace(" (rounded)", ""))
                .toList());
    assertThat(floe.row("SELECT warnings_total FROM floe.runs WHERE run_id = '" + runId + "'"))
        .as(toString())
        .isEqualTo(
            String.valueOf(
                values.values().stream().filter(outcome -> outcome.endsWith("(rounded)")).count()));
  }

  @Override
  public String toString() {
    return source + " " + type + " into " + target;
  }
}
