package io.floe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds sql-examples to their recorded output. With {@code -Dfloe.record} it records it anew. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExamplesIT {
  private static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();
  private static final Path EXAMPLES = PROJECT.resolve("sql-examples");

  @TempDir Path folder;

  private static List<String> names() throws IOException {
    try (Stream<Path> children = Files.list(EXAMPLES)) {
      return children
          .filter(Files::isDirectory)
          .map(child -> child.getFileName().toString())
          .sorted()
          .toList();
    }
  }

  private static List<String> namesOfScripts() throws IOException {
    return names().stream()
        .filter(name -> Files.exists(EXAMPLES.resolve(name + "/script.sql")))
        .toList();
  }

  private static ProcessBuilder floe(String... arguments) {
    ProcessBuilder floe =
        new ProcessBuilder(
            new ArrayList<>(Lists.asList(PROJECT.resolve("bin/floe").toString(), arguments)));
    floe.environment()
        .put("FLOE_JAVA_OPTIONS", "-Xshare:off -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    return floe;
  }

  private Launch.Done run(ProcessBuilder program) throws Exception {
    try (Launch launch = Launch.start(program, folder)) {
      return launch.finish();
    }
  }

  /** On one server: all of them, and then the scripts again, backwards. */
  @Test
  void eachGivesItsRecordedOutputInAnyOrderAndAgain() throws Exception {
    List<String> order =
        Stream.concat(names().stream(), Lists.reverse(namesOfScripts()).stream()).toList();
    ProcessBuilder demo = floe("demo");
    demo.command().addAll(order);

    List<Map.Entry<String, String>> transcripts = Transcripts.in(run(demo).exits(0).out());

    assertThat(transcripts).map(Map.Entry::getKey).isEqualTo(order);
    if (Boolean.getBoolean("floe.record")) {
      record(transcripts.subList(0, names().size()));
    }
    for (Map.Entry<String, String> transcript : transcripts) {
      assertThat(Transcripts.steady(transcript.getValue()))
          .as("%s; sql-examples/README.md says how to record it anew", transcript.getKey())
          .isEqualTo(Transcripts.steady(Files.readString(recording(transcript.getKey()))));
    }
    assertThat(TerminalSvg.FILE).usingCharset(UTF_8).hasContent(picture());
  }

  /** A file whose only news are a run's id and times is left as it is. */
  private static void record(List<Map.Entry<String, String>> transcripts) throws IOException {
    for (Map.Entry<String, String> transcript : transcripts) {
      Path file = recording(transcript.getKey());
      if (!Files.exists(file)
          || !Transcripts.steady(Files.readString(file))
              .equals(Transcripts.steady(transcript.getValue()))) {
        Files.writeString(file, transcript.getValue());
      }
    }
    Files.writeString(TerminalSvg.FILE, picture());
  }

  private static Path recording(String name) {
    return EXAMPLES.resolve(name).resolve("output.txt");
  }

  private static String picture() throws IOException {
    return TerminalSvg.of(Files.readString(recording("first-load")));
  }

  /** sqlline splits a script by its own rules. One of it runs them all, to save its start. */
  @Test
  @Tag("long")
  void theScriptsRunInSqllineAgainstTheSandbox() throws Exception {
    List<String> scripts = namesOfScripts();
    StringBuilder all = new StringBuilder();
    for (String name : scripts) {
      all.append(
          "!connect \"jdbc:floe:%s\" \"\" \"\"\n".formatted(EXAMPLES.resolve(name + "/floe.yml")));
      all.append(Files.readString(EXAMPLES.resolve(name + "/script.sql")));
    }
    Files.writeString(
        folder.resolve("all.sql"), all + "SELECT 'runs: ' || count(*) FROM floe.runs;\n");
    ProcessBuilder sql =
        floe("sql", "-c", EXAMPLES.resolve("pii/floe.yml").toString(), "-f", "all.sql");
    long loads = Pattern.compile("(?m)^(INSERT|CALL floe.run)").matcher(all).results().count();

    try (Launch sandbox = Launch.start(floe("sandbox"), folder)) {
      try {
        sandbox.awaitOutput("Ctrl-C");
        Matcher export =
            Pattern.compile("export (\\w+)=(\\S+)").matcher(Files.readString(sandbox.outFile()));
        assertThat(export.find()).isTrue();
        sql.environment().put(export.group(1), export.group(2));

        assertThat(run(sql).exits(0).out()).contains("runs: " + loads + " ");
      } finally {
        // Asked to stop, it removes its folders.
        sandbox.process().destroy();
        sandbox.finish();
      }
    }
  }

  @Test
  void theIndexAndTheDemoListThemAll() throws Exception {
    assertThat(
            Pattern.compile("(?m)^\\| \\[(.*?)]")
                .matcher(Files.readString(EXAMPLES.resolve("README.md")))
                .results())
        .map(row -> row.group(1))
        .containsExactlyInAnyOrderElementsOf(names());
    assertThat(run(floe("demo", "--help")).exits(0).out()).contains(names());
    // The first two are examples as people type them.
    assertThat(run(floe("demo", "Dry_Run", "sql-examples/pii/", "merge")).exits(1))
        .satisfies(done -> assertThat(done.err()).contains("no example 'merge'").contains(names()))
        .satisfies(done -> assertThat(done.out()).isEmpty());
  }
}
