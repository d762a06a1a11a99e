package io.floe.config.yaml;

import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.config.Login;
import io.floe.config.PathResolver;
import io.floe.config.SourceOptions;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads an {@code odbc} block. */
record OdbcBlock(
    Variables variables,
    Credentials credentials,
    PathResolver paths,
    Consumer<String> writtenSecrets) {
  static final AllowedKeys KEYS = SourceBlock.KEYS.plus("connection_string");

  ConnectionConfig read(String name, YamlSection block) {
    SourceOptions options = SourceBlock.read(block);
    Optional<Login> login = credentials.of(block);
    ConnectionString string = connectionString(block.require("connection_string"));
    if (login.isPresent()) {
      string = string.with("UID", login.get().user()).with("PWD", login.get().password());
    }
    string.secrets().forEach(variables::addSecret);
    return new ConnectionConfig.Odbc(name, string, options);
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
    return paths.resolve(string, value.file().folder());
  }
}
