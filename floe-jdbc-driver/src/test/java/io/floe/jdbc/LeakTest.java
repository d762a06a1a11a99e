package io.floe.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.floe.testing.Jvm;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A long-lived host keeps nothing of the connections that it has closed. */
class LeakTest extends SceneTest {
  private record Held(long files, long threads, long arrowBytes, long sessions) {
    static Held read(BufferedReader program) throws IOException {
      String line = program.readLine();
      assertThat(line).matches("\\d+ \\d+ -?\\d+ \\d+");
      long[] figures = Splitter.on(' ').splitToStream(line).mapToLong(Long::parseLong).toArray();
      return new Held(figures[0], figures[1], figures[2], figures[3]);
    }
  }

  /**
   * In a JVM of its own, which can count its native memory and has no other test's files or
   * threads.
   */
  @Test
  @Tag("long")
  void manyAbandonedResultsLeaveNothingBehind() throws Exception {
    scene.source(
        "jdbc_pg",
        "CREATE TABLE t AS SELECT generate_series(1, 5000) AS id; CREATE TABLE zero AS SELECT 0 AS id");
    scene.sqlite(
        "CREATE TABLE t (id int); INSERT INTO t SELECT value FROM generate_series(1, 5000)");
    scene.clickHouse("CREATE VIEW $db.t AS SELECT number + 1 AS id FROM numbers(5000)");
    String url = "jdbc:floe:" + scene.config("", UnaryOperator.identity()) + "?floe.batch_rows=100";
    Process program =
        Jvm.RUNNING
            .quickJava(
                scene,
                "-Xmx128m",
                "-XX:NativeMemoryTracking=summary",
                "-cp",
                System.getProperty("java.class.path"),
                LeakProgram.class.getName(),
                url,
                "1000")
            .redirectErrorStream(true)
            .start();
    try (BufferedReader figures = program.inputReader(UTF_8)) {
      Held before = Held.read(figures);
      Held whileOpen = Held.read(figures);
      Held after = Held.read(figures);

      assertThat(whileOpen.files).isGreaterThan(before.files);
      assertThat(whileOpen.arrowBytes).isGreaterThan(before.arrowBytes);
      assertThat(whileOpen.sessions).isOne();
      // The JVM may open a jar or start a thread late. The rarest kind of cycle runs 10 times or
      // more.
      assertThat(after.files).isLessThan(before.files + 5);
      assertThat(after.threads).isLessThan(before.threads + 5);
      assertThat(after.arrowBytes).isEqualTo(before.arrowBytes);
      assertThat(after.sessions).isZero();
      awaitIdleServers(scene);
    } finally {
      program.getOutputStream().close();
      program.waitFor();
    }
  }

  /** PostgreSQL's one session is the one that asks. */
  static void awaitIdleServers(Scene scene) throws Exception {
    await(
        () ->
            scene
                .postgres(
                    "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'")
                .equals("1"));
    await(
        () ->
            scene
                .clickHouse("SELECT count() FROM system.processes WHERE current_database = '$db'")
                .equals("0"));
  }
}
