package io.floe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Arguments that are refused before the driver is needed. */
class UsageTest {
  /** Returns all that was printed, which never holds the secret. */
  private static String refused(String arguments) {
    PrintStream out = System.out;
    PrintStream err = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try (PrintStream both = new PrintStream(printed, true, UTF_8)) {
      System.setOut(both);
      System.setErr(both);
      assertThat(FloeCommand.execute(arguments.split(" ", -1))).as(arguments).isOne();
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
    assertThat(printed.toString(UTF_8)).as(arguments).doesNotContain("s3cret");
    return printed.toString(UTF_8);
  }

  @Test
  void aMalformedVariableIsNotShown() {
    for (String command : new String[] {"run", "verify", "validate", "sql"}) {
      assertThat(refused(command + " -c f --var s3cret")).contains("NAME=value");
    }
    assertThat(refused("run -c f --var A=1 --var =s3cret --log-format json"))
        .contains("NAME=value", "\"exit_code\":1");
    assertThat(refused("run -c f --var PW s3cret")).contains("NAME=value");
  }

  @Test
  void noOtherMistakeShowsAValue() {
    assertThat(refused("run -c f --var PW=my s3cret")).contains("after a --var");
    assertThat(refused("run -c f --var PW=my -s3cret")).contains("after a --var");
    assertThat(refused("run -c f --vars PW=s3cret")).contains("'--vars'");
    assertThat(refused("run -c f PW=s3cret")).contains("'PW=...'");
    assertThat(refused("run -c f --run-id --var=PW=s3cret")).contains("--run-id");
    assertThat(refused("run -c f --log-format --var=PW=s3cret")).contains("--log-format");
    assertThat(refused("rn -c f --var PW=s3cret")).contains("'rn'");
    assertThat(refused("--var=PW=s3cret run -c f")).contains("'--var=...'");
    assertThat(refused("run --var PW=s3cret")).contains("--config");
  }

  @Test
  void aStatementAndAScriptExcludeEachOther() {
    assertThat(refused("sql -c f -e VALUES(1) -f script.sql")).contains("-e and -f");
  }

  @Test
  void aMetricsFileThatCannotBeWrittenIsRefusedBeforeTheRun(@TempDir Path folder) {
    assertThat(
            refused("run -c f --log-format json --metrics-file " + folder.resolve("no/floe.prom")))
        .contains("its folder does not exist", "run_finished")
        .doesNotContain("run_started");
    assertThat(refused("run -c f --metrics-file " + folder)).contains("not a regular file");
    assertThat(folder).isEmptyDirectory();
  }
}
