package io.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.SqliteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Follows README.md as a new user would, with the snippets that it holds. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReadmeIT {
  private static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

  @TempDir Path folder;
  private String readme;

  @BeforeEach
  void standInTheProjectsFolder() throws IOException {
    readme = Files.readString(PROJECT.resolve("README.md"));
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("bin")).resolve("floe"), PROJECT.resolve("bin/floe"));
  }

  @Test
  void theFirstCommandPrintsWhatThePictureShows() throws Exception {
    // bin/check is what runs this test.
    String commands = replace(next(snippets(), "sh"), "bin/check", ":");

    String transcript = Iterables.getOnlyElement(Transcripts.in(shell(commands).out())).getValue();

    assertThat(readme).contains("](docs/demo.svg)");
    assertThat(Transcripts.steady(Files.readString(TerminalSvg.FILE)))
        .isEqualTo(Transcripts.steady(TerminalSvg.of(transcript)));
  }

  @Test
  void theStepsLeadToANightlyLoad() throws Exception {
    SqliteFile erp = new SqliteFile(folder.resolve("erp.sqlite"));
    erp.sql(
        """
        CREATE TABLE orders (id INTEGER PRIMARY KEY, email TEXT NOT NULL, amount DECIMAL(12, 2));
        INSERT INTO orders VALUES (1, 'a@example.com', 9.5), (2, 'b@example.com', -1), (3, 'c@example.com', 'n/a');
        """);
    Files.writeString(
        folder.resolve("odbc.ini"), "[erp]\nDriver=SQLite3\nDatabase=" + erp.path() + "\n");
    Path config = folder.resolve("floe.yml");

    try (EmbeddedClickHouse server = EmbeddedClickHouse.start()) {
      ClickHouseEndpoint clickHouse = server.endpoint();
      // A server's own default database is Atomic, as staging needs. The embedded build's is not.
      clickHouse.sql("CREATE DATABASE shop");
      readme = replace(readme, "database: default", "database: shop");
      Iterator<MatchResult> snippets = snippets();
      next(snippets, "sh");
      String loaded = "SELECT groupArray(id) FROM (SELECT id FROM erp.orders ORDER BY id)";
      Files.writeString(folder.resolve("card.sql"), next(snippets, "sql"));
      Files.writeString(
          config,
          replace(next(snippets, "yaml"), "http://localhost:8123", clickHouse.url().toString()));
      assertThat(shell(replace(next(snippets, "sh"), "'...'", clickHouse.password())).out())
          .containsPattern("ok +connection odbc")
          .containsPattern("ok +entity erp.orders")
          .contains("1 mirror: erp");

      assertThat(shell(". ./secrets\n" + next(snippets, "sh")).out())
          .contains("cast_error", "floe.rejected", "Every target agrees");
      assertThat(clickHouse.sql(loaded)).isEqualTo("[1,2]");

      erp.sql(
          "UPDATE orders SET amount = 3 WHERE id = 3; DELETE FROM orders WHERE id = 2; ALTER TABLE orders ADD tier TEXT");
      assertThat(
              shell(". ./secrets\nbin/floe verify -c floe.yml --entities 'erp.o*' || echo exit $?")
                  .out())
          .contains("DIFFERS", "exit 2");
      String nightly = next(snippets, "cron").replaceFirst("^([\\d*]+ +){5}", "");
      assertThat(nightly).as("cron ends a command at a %").doesNotContain("%");
      assertThat(
              shell(
                      replace(nightly, "/path/to/this/folder", "'" + folder + "'").strip()
                          + " --full-refresh")
                  .err())
          .contains("adds tier");
      assertThat(clickHouse.sql(loaded)).isEqualTo("[1,3]");

      clickHouse.sql(
          "CREATE TABLE shop.events (id Int64, email String, amount UInt8) ENGINE = MergeTree ORDER BY id");
      assertThat(shell(". ./secrets\nbin/floe sql -c floe.yml -f card.sql").out())
          .contains("cast_error", "9.5");
      assertThat(clickHouse.sql("SELECT groupArray(id) FROM shop.events")).isEqualTo("[3]");
      assertThat(snippets).as("the snippets that no test runs").isExhausted();
    }
  }

  @Test
  void theManualListsEveryPage() throws IOException {
    try (Stream<Path> files = Files.list(PROJECT.resolve("docs"))) {
      assertThat(
              files
                  .map(file -> "](docs/" + file.getFileName() + ") |")
                  .filter(link -> link.contains(".md")))
          .isNotEmpty()
          .allSatisfy(link -> assertThat(readme).contains(link));
    }
  }

  private Iterator<MatchResult> snippets() {
    return Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$").matcher(readme).results().iterator();
  }

  private static String next(Iterator<MatchResult> snippets, String language) {
    MatchResult snippet = snippets.next();
    assertThat(snippet.group(1)).as(snippet.group()).isEqualTo(language);
    return snippet.group(2);
  }

  /** Fails if the text is not there, so that no snippet is aimed at another server unnoticed. */
  private static String replace(String snippet, String text, String replacement) {
    assertThat(snippet).contains(text);
    return snippet.replace(text, replacement);
  }

  /** In sh, with as few variables as cron gives. */
  private Launch.Done shell(String commands) throws Exception {
    ProcessBuilder shell = new ProcessBuilder("sh", "-ec", commands);
    shell.environment().keySet().retainAll(Set.of("PATH", "HOME", "JAVA_HOME", "XDG_CACHE_HOME"));
    shell.environment().put("ODBCINI", folder.resolve("odbc.ini").toString());
    shell
        .environment()
        .put("FLOE_JAVA_OPTIONS", "-Xshare:off -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    try (Launch launch = Launch.start(shell, folder)) {
      return launch.finish().exits(0);
    }
  }
}
