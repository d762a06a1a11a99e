package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.floe.testing.Client;
import io.floe.testing.ClientProcess;
import io.floe.testing.SceneTest;
import io.floe.testing.ScriptedDriver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Under {@code isolation: process}, a driver's crash or hang costs only its statement. {@link
 * SourceTest} reads real drivers that way.
 */
class IsolationTest extends SceneTest {
  private static final String COPY = "INSERT INTO ch.events SELECT * FROM erp.orders";

  /** Its table gives some rows and then does that, and the query {@code fine} gives one. */
  private ScriptedDriver driver(String fault) {
    ScriptedDriver driver =
        new ScriptedDriver(scene, "Progress")
            .ordersIn(ScriptedDriver.NULL)
            .on("*fine*")
            .answers("a")
            .on("*1 = 0*")
            .column("id", Types.INTEGER, "integer", 10, 0)
            .on("SELECT *")
            .column("id", Types.INTEGER, "integer", 10, 0);
    IntStream.range(0, 3000).forEach(driver::row);
    return driver.line(fault);
  }

  private static List<ProcessHandle> childrenOf(ProcessHandle parent) {
    return parent
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("ChildMain"))
        .toList();
  }

  @AfterEach
  void noChildOutlivesItsConnection() throws Exception {
    scene.closeConnections();
    await(() -> childrenOf(ProcessHandle.current()).isEmpty());
  }

  @ParameterizedTest
  @CsvSource({"crash, exit code 137", "segfault, SIGSEGV"})
  void aCrashFailsTheLoadAndTheNextStatementRuns(String fault, String words) throws Exception {
    scene.createEvents("id Int32");
    Client floe = scene.connect(driver(fault).connection("isolation: process"));
    assertThat(floe.error(3005, COPY + " SETTINGS floe.batch_rows = 500"))
        .contains("erp", words, "untouched");
    assertThat(scene.events("id")).isEmpty();
    assertThat(floe.row("SELECT * FROM TABLE(floe.native_query('erp', 'SELECT fine'))"))
        .isEqualTo("a");
  }

  @Test
  void aCancelKillsADriverThatHangs() throws Exception {
    scene.createEvents("id Int32");
    ScriptedDriver driver = driver("hang");
    Client floe = scene.connect(driver.connection("isolation: process"));
    try (Statement statement = floe.connection().createStatement()) {
      FutureTask<SQLException> load =
          new FutureTask<>(() -> Client.refusal(5001, () -> statement.execute(COPY)));
      new Thread(load).start();
      await(() -> !driver.noted("hang").isEmpty());
      statement.cancel();
      assertThat(load.get().getMessage()).contains("untouched");
    }
    await(() -> childrenOf(ProcessHandle.current()).isEmpty());
    assertThat(floe.row("SELECT * FROM TABLE(floe.native_query('erp', 'SELECT fine'))"))
        .isEqualTo("a");
  }

  @Test
  void aChildDiesWithItsParentAndShowsNoSecret() throws Exception {
    ScriptedDriver driver = driver("hang");
    scene.config(
        driver
            .connection("environment: { NLS_LANG: .AL32UTF8 }")
            .replace(";Script", ";Pwd=hunter2;Script"),
        UnaryOperator.identity());
    Process parent = ClientProcess.start(scene, "SELECT * FROM erp.orders");
    await(() -> !driver.noted("hang").isEmpty());
    ProcessHandle child = Iterables.getOnlyElement(childrenOf(parent.toHandle()));
    assertThat(driver.noted("environment")).containsOnly(".AL32UTF8");
    assertThat(child.info().commandLine().orElseThrow()).doesNotContain("hunter2");
    parent.destroyForcibly();
    // One that has ended and has not been reaped has no command.
    await(() -> child.info().command().isEmpty());
  }

  @Test
  void twoResultsAreOpenAtOnceAndOneChildServesStatementsInTurn() throws Exception {
    scene.source(
        "isolated_pg", "CREATE TABLE t AS SELECT g AS id FROM generate_series(1, 100000) g");
    Client floe = scene.connect();
    assertThat(floe.row("SELECT count(*) FROM isolated_pg.t")).isEqualTo("100000");
    List<ProcessHandle> first = childrenOf(ProcessHandle.current());
    assertThat(
            floe.error(
                3006,
                "SELECT * FROM TABLE(floe.native_query('isolated_pg', 'SELECT * FROM missing'))"))
        .contains("missing");
    assertThat(floe.row("SELECT max(id) FROM isolated_pg.t")).isEqualTo("100000");
    assertThat(childrenOf(ProcessHandle.current())).hasSize(1).isEqualTo(first);
    try (Statement statement = floe.connection().createStatement();
        ResultSet open = statement.executeQuery("SELECT id FROM isolated_pg.t")) {
      assertThat(floe.row("SELECT min(id) FROM isolated_pg.t")).isEqualTo("1");
      assertThat(Client.rows(open)).hasSize(100_000);
    }
  }
}
