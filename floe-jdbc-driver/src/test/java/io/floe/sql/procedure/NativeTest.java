package io.floe.sql.procedure;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ClickHouse's own dialect, through floe.native_query and floe.native_execute. */
class NativeTest extends SceneTest {
  @Test
  void aTableIsCreatedLoadedAndRead() throws Exception {
    Client floe = scene.connect();

    assertThat(
            floe.update(
                    "CALL floe.native_execute('CH', 'CREATE TABLE events (id UInt8) ENGINE = MergeTree ORDER BY id')")
                .count())
        .isZero();
    floe.update(
        "INSERT INTO ch.events SELECT * FROM TABLE(floe.native_query('ch', 'SELECT number FROM numbers(3);'))");
    floe.update(
        "CALL floe.native_execute('ch', 'INSERT INTO events SELECT getSetting(''max_threads'')') SETTINGS max_threads = 9");
    floe.update("CALL floe.native_execute('ch', 'SELECT * FROM events FORMAT CSV')");

    assertThat(scene.events("id")).containsExactly("0", "1", "2", "9");
    assertThat(
            floe.row(
                "SELECT * FROM TABLE(floe.native_query('ch', 'SELECT quantileExact(0)(id), toDateTime64(1.5, 3) AS at FROM events'))"))
        .isEqualTo("0|1970-01-01 00:00:01.5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      2006 | read-only       | CALL floe.native_execute('lite', 'DROP TABLE t')
      2003 | Did you mean ch | CALL floe.native_execute('cj', 'SELECT 1')
      2002 | two texts       | CALL floe.native_execute('ch')
      1005 | dry run         | CALL floe.native_execute('ch', 'SELECT 1') SETTINGS floe.dry_run = true
      3007 | Syntax error    | CALL floe.native_execute('ch', 'CREATE USR u IDENTIFIED BY ''hush-hush''')
      2002 | two texts       | SELECT * FROM TABLE(floe.native_query('ch', 1))
      2003 | pg, lite, ch    | SELECT * FROM TABLE(floe.native_query('floe', 'SELECT 1'))
      3007 | Syntax error    | SELECT * FROM TABLE(floe.native_query('ch', 'DROP TABLE t'))
      2002 | no arguments    | CALL floe.refresh('ch')
      """)
  void aMistakeIsNamed(int code, String cause, String sql) throws Exception {
    assertThat(scene.connect().error(code, sql)).contains(cause).doesNotContain("hush-hush");
  }

  @Test
  void aReadOnlyConnectionRefusesToExecute() throws Exception {
    Client floe = scene.connect();
    floe.connection().setReadOnly(true);

    floe.refuses(
        2006, "CALL floe.native_execute('ch', 'CREATE TABLE events (id UInt8) ENGINE = Log')");

    assertThat(floe.update("CALL floe.refresh()").count()).isZero();
    assertThat(scene.clickHouseTables()).isEmpty();
  }

  @Test
  void aStatementWhoseReplyIsLostIsNotSentAgain() throws Exception {
    scene.createEvents("id UInt8");
    FaultProxy proxy = scene.proxy();
    Client floe = scene.connect();
    proxy.breakOnce("VALUES (1)", Fault.LOST_REPLY);

    assertThat(floe.error(4003, "CALL floe.native_execute('ch', 'INSERT INTO events VALUES (1)')"))
        .contains("may or may not");
    assertThat(scene.events("id")).containsExactly("1");
  }

  @Test
  void aRefreshSeesAReplacedFile() throws Exception {
    scene.sqlite("CREATE TABLE t (v TEXT); INSERT INTO t VALUES ('old')");
    Client floe = scene.connect();
    assertThat(floe.row("SELECT * FROM lite.t")).isEqualTo("old");
    Files.delete(scene.folder().resolve("shop.sqlite"));
    scene.sqlite(
        "PRAGMA encoding = 'UTF-16le'; CREATE TABLE t (v TEXT); INSERT INTO t VALUES ('new')");

    floe.update("CALL floe.refresh()");

    assertThat(floe.row("SELECT * FROM lite.t")).isEqualTo("new");
  }
}
