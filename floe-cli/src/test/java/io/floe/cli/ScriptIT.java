package io.floe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/floe as a user would, from another folder. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ScriptIT {
  @TempDir Path folder;

  private record Done(int exit, String output) {}

  private Process start(String... arguments) throws IOException {
    ProcessBuilder floe =
        new ProcessBuilder(
            Lists.asList(Path.of("../bin/floe").toAbsolutePath().toString(), arguments));
    floe.environment()
        .put(
            "JAVA_TOOL_OPTIONS",
            "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir="
                + Files.createDirectories(folder.resolve("tmp")));
    Process process = floe.directory(folder.toFile()).redirectErrorStream(true).start();
    process.getOutputStream().close();
    return process;
  }

  private Done run(String... arguments) throws Exception {
    Process process = start(arguments);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Done(process.waitFor(), output);
  }

  @Test
  void theDemoShowsALoadAndLeavesNothingBehind() throws Exception {
    Done demo = run("demo");

    assertThat(demo.output)
        .containsSubsequence(
            "INSERT INTO ch.events",
            "14996 rows accepted",
            "not_null",
            "unique",
            "cast_error",
            "What to try next");
    assertThat(demo.exit).isZero();
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void scriptsRunAgainstTheSandboxUntilItIsStopped() throws Exception {
    Process sandbox = start("sandbox");
    List<ProcessHandle> servers;
    try {
      String config =
          sandbox
              .inputReader(UTF_8)
              .lines()
              .filter(line -> line.contains("jdbc:floe:"))
              .findFirst()
              .orElseThrow()
              .replaceFirst(".*jdbc:floe:", "");
      servers = sandbox.descendants().toList();
      String load =
          "INSERT INTO ch.events SELECT id, email, amount, created_at FROM odbc.orders;\n";
      Files.writeString(
          folder.resolve("abort it.sql"),
          "SET floe.severity = 'abort';\n" + load + "SELECT 'not' || ' reached';\n");
      Files.writeString(
          folder.resolve("load.sql"),
          "\uFEFF-- Größe\r\n"
              + load.replace("\n", "\r\n")
              + "SELECT count(*), 'é' || '😀', TIMESTAMP '2024-01-01 00:00:00.000001', 1234567890123456789.25 + 1, 0.1e0 + 0.2e0, 1000 + char_length('a\r\nb')\r\nFROM ch.events;");

      Done aborted = run("sql", "-c", config, "-f", "abort it.sql");
      Done loaded = run("sql", "-c", config, "-f", "load.sql");

      assertThat(aborted.output).contains("FLOE-4001").doesNotContain("not reached", "\tat ");
      assertThat(aborted.exit).isNotZero();
      assertThat(loaded.output)
          .contains(
              "| 19996 ",
              "é😀",
              "| 1003 ",
              "| 2024-01-01 00:00:00.000001 |",
              "| 1234567890123456790.25 |",
              "0.30000000000000004");
      assertThat(loaded.exit).isZero();
    } finally {
      sandbox.destroy();
      sandbox.waitFor();
    }
    assertThat(servers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void badUsageSaysWhatIsWrong() throws Exception {
    assertThat(run("--help").output).contains("run", "validate", "sql", "demo", "sandbox");
    assertThat(run("valdate", "-c", "floe.yml"))
        .satisfies(done -> assertThat(done.output).contains("Did you mean", "floe validate"))
        .extracting(Done::exit)
        .isEqualTo(1);
    assertThat(run("sql").exit).isOne();
    assertThat(run("sql", "-c", "missing.yml"))
        .satisfies(done -> assertThat(done.output).contains("FLOE-1002", "missing.yml"))
        .extracting(Done::exit)
        .isNotEqualTo(0);
  }
}
