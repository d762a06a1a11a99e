package io.floe.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keyed hashes, and passwords in files. */
class SecretsTest extends SceneTest {
  private static final String KEYED =
      Scene.entity(
          "write_mode: append",
          "policy: { severity: reject }, schema: { columns: [{ name: email, type: string }] }, pii: { columns: [{ name: email, strategy: hash, key: '${PEPPER}' }] }");

  /** The second test case of RFC 4231. */
  @Test
  void aKeyMakesAHashAnHmacAndShowsNowhere() throws Exception {
    scene.createEvents("id Int32, email String");
    scene.properties.put("PEPPER", "Jefe");
    Client floe = scene.connect(KEYED);
    String load =
        "INSERT INTO ch.events VALUES (1, 'what do ya want for nothing?'), (NULL, 'what do ya want for nothing?')";
    String digest = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";

    floe.update(load);

    assertThat(scene.events("email")).containsExactly(digest);
    assertThat(floe.row("SELECT JSON_VALUE(row_data, '$.email') FROM floe.rejected"))
        .isEqualTo(digest);
    assertThat(
            floe.plan(load)
                + floe.rows("SELECT * FROM floe.settings")
                + floe.rows("CALL floe.diagnose()"))
        .doesNotContain("Jefe");
    try (Stream<Path> files = Files.walk(scene.folder().resolve("report"))) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain("Jefe"));
    }
  }

  @Test
  void aKeyThatIsUnsetOrEmptyNeverGivesAPlainHash() throws Exception {
    scene.createEvents("email String");
    Client floe = scene.connect(KEYED);

    assertThat(floe.error(1004, "INSERT INTO ch.events VALUES ('a')")).contains("PEPPER");
    assertThat(floe.rows("SELECT * FROM ch.events")).isEmpty();
    scene.properties.put("PEPPER", "");
    assertThat(Client.refusal(1003, () -> scene.connect(KEYED)).getMessage())
        .contains("the key is empty");
    Client.refusal(1003, () -> scene.connect(KEYED.replace("'${PEPPER}'", "")));
    Client.refusal(1003, () -> scene.connect(KEYED.replace("strategy: hash", "strategy: redact")));
  }

  private Client connectWithAFile() throws Exception {
    return scene.connect(
        "", config -> config.replace("password: \"${CH_PASSWORD}\"", "password_file: secret.txt"));
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, %s", "UTF-8, %s\\n", "UTF-8, \uFEFF%s\\r\\n", "UTF-16LE, \uFEFF%s\\r\\n"})
  void aPasswordIsReadFromAFileAsItWasSaved(Charset charset, String content) throws Exception {
    Files.writeString(
        scene.folder().resolve("secret.txt"),
        content.translateEscapes().formatted(scene.properties.get("CH_PASSWORD")),
        charset);
    Client floe = connectWithAFile();

    assertThat((Throwable) floe.connection().getWarnings()).isNull();
    assertThat(
            floe.error(
                3007,
                "CALL floe.native_execute('ch', 'SELECT throwIf(1, ''%s'')')"
                    .formatted(scene.properties.get("CH_PASSWORD"))))
        .doesNotContain(scene.properties.getProperty("CH_PASSWORD"));
  }

  @Test
  void aMissingFileFailsOnlyItsConnection() throws Exception {
    scene.sqlite("CREATE TABLE t (id integer)");
    Client floe = connectWithAFile();

    assertThat(floe.rows("SELECT * FROM lite.t")).isEmpty();
    assertThat(floe.error(1002, "SHOW TABLES FROM ch"))
        .contains("password_file", "there is no file", "secret.txt");
  }
}
