package io.floe.config.yaml;

import io.floe.config.ConnectionConfig;
import io.floe.config.FloeUrl;
import io.floe.config.JdbcUrl;
import io.floe.config.SourceOptions;
import io.floe.config.SourceProfiles;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.Variables;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Reads a {@code jdbc} block. */
record JdbcBlock(
    Variables variables,
    Credentials credentials,
    SourceProfiles profiles,
    Consumer<String> writtenSecrets) {
  static final AllowedKeys KEYS = SourceBlock.KEYS.plus("url", "jars");

  ConnectionConfig read(String name, YamlSection block) {
    SourceOptions options = SourceBlock.read(block, profiles);
    List<Path> jars =
        block.get("jars").map(YamlValue::oneOrMore).orElse(List.of()).stream()
            .map(YamlValue::asPath)
            .toList();
    return new ConnectionConfig.Jdbc(
        name, url(block.require("url")), credentials.of(block), jars, options);
  }

  private JdbcUrl url(YamlValue value) {
    if (JdbcUrl.secretsIn(value.literal()).stream().anyMatch(Variables::isLiteral)) {
      writtenSecrets.accept(value.path());
    }
    String url = value.text().strip();
    JdbcUrl.secretsIn(url).forEach(variables::addSecret);
    if (!JdbcUrl.isOne(url)) {
      throw value.invalid("not a JDBC URL", "Write it as jdbc:postgresql://host:5432/database");
    }
    if (url.startsWith(FloeUrl.PREFIX)) {
      throw value.invalid(
          "this driver cannot be its own source",
          "Copy the other file's connections into this one");
    }
    return new JdbcUrl(url);
  }
}
