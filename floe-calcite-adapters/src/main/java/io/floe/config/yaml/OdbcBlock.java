package io.floe.config.yaml;

import com.google.common.collect.ImmutableMap;
import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.config.Login;
import io.floe.config.SourceOptions;
import io.floe.config.SourceProfiles;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.Variables;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.Redactor;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads an {@code odbc} block. */
record OdbcBlock(
    Variables variables,
    Credentials credentials,
    SourceProfiles profiles,
    Consumer<String> writtenSecrets) {
  static final AllowedKeys KEYS =
      SourceBlock.KEYS.plus("connection_string", "isolation", "environment");

  private enum Isolation {
    NONE,
    PROCESS
  }

  ConnectionConfig read(String name, YamlSection block) {
    SourceOptions options = SourceBlock.read(block, profiles);
    Optional<Login> login = credentials.of(block);
    ConnectionString string = connectionString(block.require("connection_string"));
    if (login.isPresent()) {
      string = string.with("UID", login.get().user()).with("PWD", login.get().password());
    }
    string.secrets().forEach(variables::addSecret);
    return new ConnectionConfig.Odbc(name, string, childEnvironment(block), options);
  }

  private ConnectionString connectionString(YamlValue value) {
    String written = value.literal();
    if (ConnectionString.parse(written).stream()
        .flatMap(string -> string.secrets().stream())
        .anyMatch(Variables::isLiteral)) {
      writtenSecrets.accept(value.path());
    }
    ConnectionString string =
        ConnectionString.parse(value.located(() -> variables.expandConnectionString(written)))
            .orElseThrow(
                () ->
                    value.invalid(
                        "not an ODBC connection string",
                        "Write Name=value;Name=value, with braces around a value that holds a ;"));
    return profiles.resolvePaths(string, value.file().folder());
  }

  private Optional<Map<String, String>> childEnvironment(YamlSection block) {
    Map<String, String> environment =
        block.named("environment").entrySet().stream()
            .collect(
                ImmutableMap.toImmutableMap(
                    Map.Entry::getKey, entry -> variable(entry.getKey(), entry.getValue())));
    if (block.choice(
            "isolation", block.get("environment").isPresent() ? Isolation.PROCESS : Isolation.NONE)
        == Isolation.PROCESS) {
      return Optional.of(environment);
    }
    if (!environment.isEmpty()) {
      throw block
          .require("isolation")
          .invalid(
              "only a child process can be given an environment",
              "Write isolation: process, or remove environment");
    }
    return Optional.empty();
  }

  private String variable(String name, YamlValue value) {
    String text = value.text();
    if (!name.matches("[^=\\x00]+") || text.contains("\0")) {
      throw value.invalid(
          "not an environment variable", "Write NAME: value, with no = in the name");
    }
    if (Redactor.namesASecret(name)) {
      variables.addSecret(text);
      if (Variables.isLiteral(value.literal())) {
        writtenSecrets.accept(value.path());
      }
    }
    return text;
  }
}
