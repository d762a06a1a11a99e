package io.floe.config.yaml;

import io.floe.config.Login;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.Variables;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.Spelling;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The top-level {@code credentials} block. An entry's variables are read when it is used. */
final class Credentials {
  private static final AllowedKeys LOGIN = AllowedKeys.of("user", "password");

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
                  .anyMatch(key -> !key.matches("(?i)us\\w{0,7}|pas\\w{0,6}|pwd"))) {
                throw value.invalid(
                    "only user and password belong here", "Put a password with a comma in quotes");
              }
              YamlSection login = value.section(LOGIN);
              login.require("user");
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
    String password = login.get("password").map(YamlValue::text).orElse("");
    variables.addSecret(password);
    return new Login(user, password);
  }
}
