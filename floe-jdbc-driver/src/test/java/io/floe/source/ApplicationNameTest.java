package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.ScriptedDriver;
import io.floe.testing.Servers;
import io.floe.testing.Sources;
import io.floe.testing.TcpProxy;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A source that has an application name is told floe-jdbc, unless the user has named another. */
class ApplicationNameTest extends SceneTest {
  private static final String WHO =
      "CREATE VIEW who AS SELECT current_setting('application_name') AS name";

  @ParameterizedTest
  @ValueSource(strings = {"pg", "isolated_pg", "jdbc_pg"})
  void postgresIsTold(String connection) throws Exception {
    scene.source(connection, WHO);

    assertThat(scene.connect().row("SELECT name FROM " + connection + ".who"))
        .isEqualTo("floe-jdbc");
  }

  @Test
  void postgresIsToldThroughAJarAndKeepsTheUsersName() throws Exception {
    scene.postgres(WHO);
    String jar =
        scene.block("jdbc_pg", "jars: ['" + Scene.jarOf(org.postgresql.Driver.class) + "']");
    Client floe =
        scene.connect(
            "  jar: { %s }\n  url: { %s }\n  string: { %s }\n"
                .formatted(
                    jar,
                    jar.replace("?user=", "?ApplicationName=mine&user="),
                    scene
                        .block("pg", "")
                        .replace("Unicode};", "Unicode};pqopt={application_name=mine};")));

    assertThat(floe.row("SELECT name FROM jar.who")).isEqualTo("floe-jdbc");
    assertThat(floe.row("SELECT name FROM url.who")).isEqualTo("mine");
    assertThat(floe.row("SELECT name FROM string.who")).isEqualTo("mine");
  }

  @Test
  void aMirrorsSessionsAreAllNamed() throws Exception {
    scene.postgres(
        """
        CREATE VIEW sessions AS SELECT application_name::text AS name FROM pg_stat_activity
        WHERE backend_type = 'client backend' AND (pid = pg_backend_pid() OR state = 'idle in transaction')
        """);

    scene
        .connect(
            "mirrors: [{ name: erp, from: { connection: pg, include: [sessions], views: true }, to: { connection: ch } }]\n")
        .rows("CALL floe.run('erp')");

    // The one that holds the snapshot, and the one that reads.
    assertThat(scene.clickHouseRows("SELECT name FROM $db.sessions"))
        .containsExactly("floe-jdbc", "floe-jdbc");
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @Sources("jdbc_mysql")
  void mySqlIsToldAndKeepsTheUsersName(String connection) throws Exception {
    scene.source(
        connection,
        "CREATE VIEW who AS SELECT attr_value AS name FROM performance_schema.session_connect_attrs WHERE processlist_id = connection_id() AND attr_name = 'program_name'");
    Client floe =
        scene.connect(
            "  own: { %s }\n"
                .formatted(
                    scene
                        .block(connection, "")
                        .replace("?user=", "?connectionAttributes=program_name:mine&user=")));

    assertThat(floe.row("SELECT name FROM " + connection + ".who")).isEqualTo("floe-jdbc");
    assertThat(floe.row("SELECT name FROM own.who")).isEqualTo("mine");
  }

  /** It keeps a login's attributes only in its performance schema, which is off by default. */
  @ParameterizedTest
  @CsvSource({"'', floe-jdbc", "connectionAttributes=program_name:mine&, mine"})
  void mariaDbIsToldAtTheLogin(String parameter, String name) throws Exception {
    scene.source("jdbc_maria", "CREATE TABLE t AS SELECT 1 AS id");
    int port = Servers.mariaDb().port();
    try (TcpProxy proxy = new TcpProxy(port)) {
      AtomicBoolean told = new AtomicBoolean();
      proxy.before("program_name" + (char) name.length() + name, () -> told.set(true));
      Client floe =
          scene.connect(
              "",
              config ->
                  config
                      .replace(":" + port + "/", ":" + proxy.port() + "/")
                      .replace("?user=", "?" + parameter + "user="));

      assertThat(floe.row("SELECT id FROM jdbc_maria.t")).isEqualTo("1");
      assertThat(told).isTrue();
    }
  }

  private ScriptedDriver scripted(String product) {
    return new ScriptedDriver(scene, product)
        .info(6, "libdb2o.so")
        .ordersIn(ScriptedDriver.NULL)
        .on("SET *")
        .on("ALTER SESSION *")
        .on("SELECT *")
        .answers("a");
  }

  @ParameterizedTest
  @CsvSource({
    "Microsoft SQL Server, '', APP=floe-jdbc",
    "Microsoft SQL Server, app=mine;, app=mine",
    "DB2/LINUXX8664, '', ClientApplName=floe-jdbc",
    "DB2/LINUXX8664, CLIENTAPPLNAME=mine;, CLIENTAPPLNAME=mine"
  })
  void anAttributeIsAddedUnlessItIsThere(String product, String own, String expected)
      throws Exception {
    ScriptedDriver driver = scripted(product);

    scene
        .connect(driver.connection("").replace("Script=", own + "Script="))
        .row("SELECT * FROM erp.orders");

    assertThat(driver.noted("login")).last().asString().contains(expected);
  }

  @Test
  void aDatabaseThatRefusesTheNameIsReadAllTheSame() throws Exception {
    ScriptedDriver driver = scripted("Oracle").on("CALL *").line("error", "42000", "ORA-06576");

    assertThat(scene.connect(driver.connection("")).row("SELECT * FROM erp.orders")).isEqualTo("a");
    assertThat(driver.noted("execute"))
        .contains("CALL DBMS_APPLICATION_INFO.SET_MODULE('floe-jdbc', NULL)");
  }
}
