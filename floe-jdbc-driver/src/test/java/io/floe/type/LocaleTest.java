package io.floe.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.floe.sandbox.PostgresServer;
import io.floe.testing.Client;
import io.floe.testing.Jvm;
import io.floe.testing.SceneTest;
import io.floe.testing.TestSize;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ODBC drivers follow the process's locale, which only a new process can have. */
class LocaleTest extends SceneTest {
  /** Runs the statements of a file, one to a line, and prints its locale. */
  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws Exception {
      PostgresServer.odbcLog(ProcessHandle.current().pid()).toFile().deleteOnExit();
      try (Connection connection = DriverManager.getConnection(arguments[0]);
          Statement statement = connection.createStatement()) {
        for (String sql : Files.readAllLines(Path.of(arguments[1]))) {
          statement.execute(sql);
        }
      }
      System.out.print(Locale.getDefault() + " " + System.getProperty("native.encoding"));
    }
  }

  @ParameterizedTest
  @CsvSource({"de_DE.UTF-8, de_DE UTF-8", "C, en(_US)? (ANSI_X3.4-1968|US-ASCII)"})
  void everyValueArrivesTheSame(String locale, String adopted) throws Exception {
    List<ValueCase> cases =
        Lists.transform(Lists.partition(ValueCase.all(), TestSize.of(3, 1)), some -> some.get(0));
    List<String> loads =
        new ArrayList<>(List.of("SET floe.severity = 'reject'", "SET floe.publish = 'direct'"));
    Map<String, String> scripts = new HashMap<>();
    for (int i = 0; i < cases.size(); i++) {
      scripts.merge(cases.get(i).source(), cases.get(i).script("t" + i), String::concat);
      scene.clickHouse(
          "CREATE TABLE $db.t%s (%s) ENGINE = Memory".formatted(i, cases.get(i).targetColumns()));
      loads.add(
          "INSERT INTO ch.t%s SELECT * FROM %s.t%1$s SETTINGS floe.run_id = 't%1$s'"
              .formatted(i, cases.get(i).source()));
    }
    scene.createEvents("`größe` String");
    for (String source : scripts.keySet()) {
      scene.source(
          source,
          scripts.get(source)
              + "CREATE TABLE \"имя_%s\" (\"größe\" varchar(9)); INSERT INTO \"имя_%1$s\" VALUES ('é😀'), ('é😁')"
                  .formatted(source));
      loads.add(
          "INSERT INTO ch.events BY NAME SELECT * FROM %s.имя_%1$s WHERE größe = 'é😀'"
              .formatted(source));
    }
    loads.add(
        "INSERT INTO ch.events BY NAME SELECT * FROM TABLE(floe.native_query('maria', 'SELECT ''é😀'' AS größe'))");
    Client floe = scene.connect();

    assertThat(run(locale, loads)).matches(adopted);

    for (int i = 0; i < cases.size(); i++) {
      cases.get(i).check(scene, floe, "t" + i, "t" + i);
    }
    assertThat(scene.events("*")).hasSize(scripts.size() + 1).containsOnly("é😀");
  }

  private String run(String locale, List<String> statements) throws Exception {
    Path folder = scene.folder();
    assertThat(
            new ProcessBuilder(
                    "localedef",
                    "-i",
                    "de_DE",
                    "-f",
                    "UTF-8",
                    folder.resolve("de_DE.UTF-8").toString())
                .inheritIO()
                .start()
                .waitFor())
        .isZero();
    ProcessBuilder java =
        Jvm.RUNNING.quickJava(
            scene,
            "-Xmx256m",
            "-Duser.timezone=Asia/Kolkata",
            "-cp",
            System.getProperty("java.class.path"),
            Program.class.getName(),
            "jdbc:floe:" + folder.resolve("floe.yml"),
            Files.write(folder.resolve("loads.sql"), statements).toString());
    java.environment()
        .putAll(Map.of("LOCPATH", folder.toString(), "LANG", locale, "LC_ALL", locale));
    Process process = java.redirectError(folder.resolve("errors").toFile()).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(Files.readString(folder.resolve("errors"))).isZero();
    return output;
  }
}
