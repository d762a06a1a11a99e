package io.floe.config.yaml;

import com.google.common.base.CharMatcher;
import com.google.common.io.CharStreams;
import com.google.common.io.MoreFiles;
import io.floe.config.Login;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.FileText;
import io.floe.config.yaml.tree.Variables;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The top-level {@code credentials} block. An entry's variables are read when it is used. */
final class Credentials {
  private static final AllowedKeys LOGIN = AllowedKeys.of("user", "password", "password_file");
  private static final int LONGEST_PASSWORD_FILE = 64 << 10;

  private final Variables variables;
  private final Consumer<String> writtenSecrets;
  private final Map<String, YamlSection> entries = new LinkedHashMap<>();

  /** The last argument is told the key path of each password that stands in the file itself. */
  Credentials(YamlSection top, Variables variables, Consumer<String> writtenSecrets) {
    this.variables = variables;
    this.writtenSecrets = writtenSecrets;
    top.named("credentials")
        .forEach(
            (name, value) -> {
              // An unquoted comma turns the rest of a password into a key, which must not be shown.
              if (value.entries().keySet().stream()
                  .anyMatch(
                      key -> !key.matches("(?i)us\\w{0,7}|pas\\w{0,6}|pwd|pas\\w{0,6}[_-]?file"))) {
                throw value.invalid(
                    "only user, password and password_file belong here",
                    "Put a password with a comma in quotes");
              }
              YamlSection login = value.section(LOGIN);
              login.require("user");
              if (login.get("password").isPresent()) {
                login.forbid(List.of("password_file"), "password_file stands in place of password");
              }
              login.get("password").ifPresent(this::noteIfWritten);
              entries.put(name, login);
            });
  }

  /** The login that a connection's block names. */
  Optional<Login> of(YamlSection block) {
    return block.get("credentials").map(this::named);
  }

  /** A password that stands outside the block. */
  String secret(YamlValue password) {
    noteIfWritten(password);
    variables.addSecret(password.text());
    return password.text();
  }

  private void noteIfWritten(YamlValue password) {
    if (!password.literal().isEmpty() && Variables.isLiteral(password.literal())) {
      writtenSecrets.accept(password.path());
    }
  }

  private Login named(YamlValue reference) {
    YamlSection login = entries.get(reference.text());
    if (login == null) {
      // The value is not shown: it may be a login that was written in the wrong place.
      throw reference.invalid(
          "no entry of the top-level credentials block has this name",
          Spelling.suggest(reference.text(), entries.keySet()));
    }
    String user = login.require("user").text();
    String password =
        login
            .get("password")
            .map(YamlValue::text)
            .or(() -> login.get("password_file").map(Credentials::passwordIn))
            .orElse("");
    variables.addSecret(password);
    return new Login(user, password);
  }

  /** Without the line end that editors and echo add. */
  private static String passwordIn(YamlValue file) {
    Path path = file.asPath();
    return file.located(
        () -> {
          try {
            byte[] bytes = MoreFiles.asByteSource(path).slice(0, LONGEST_PASSWORD_FILE + 1L).read();
            if (bytes.length > LONGEST_PASSWORD_FILE) {
              throw unreadable(path, "it is larger than 64 KB");
            }
            return CharMatcher.anyOf("\r\n")
                .trimTrailingFrom(
                    CharStreams.toString(new UnicodeReader(new ByteArrayInputStream(bytes))));
          } catch (IOException e) {
            throw unreadable(path, FileText.reasonOf(e));
          }
        });
  }

  private static FloeException unreadable(Path path, String reason) {
    return new FloeException(
        ErrorCode.CONFIG_UNREADABLE,
        "Cannot read the password in " + path + ": " + reason,
        "Give password_file a file in UTF-8 that holds the password alone, and that this user may read");
  }
}
