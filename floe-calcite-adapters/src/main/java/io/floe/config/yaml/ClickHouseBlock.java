package io.floe.config.yaml;

import com.google.common.base.CharMatcher;
import io.floe.config.ConnectionConfig;
import io.floe.config.Login;
import io.floe.config.TransportOptions;
import io.floe.config.option.Keywords;
import io.floe.config.option.Options;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a {@code clickhouse} block. */
record ClickHouseBlock(Credentials credentials) {
  static final AllowedKeys KEYS =
      AllowedKeys.of(
          "url",
          "database",
          "credentials",
          "settings",
          "ca_file",
          "connect_timeout",
          "timeout",
          "compression");

  static Options settings(YamlSection block, String origin) {
    Options settings = Options.NONE;
    for (Map.Entry<String, YamlValue> setting : block.named("settings").entrySet()) {
      YamlValue value = setting.getValue();
      String text = value.text();
      settings =
          settings.overriddenBy(
              value.located(
                  () -> Options.NONE.with(Options.CLICKHOUSE + setting.getKey(), text, origin)));
    }
    return settings;
  }

  ConnectionConfig read(String name, YamlSection block, Options settings) {
    URI url = url(block.require("url"));
    if (url.getScheme().equals("http")) {
      block.forbid(List.of("ca_file"), "ca_file needs an https URL");
    }
    TransportOptions transport =
        new TransportOptions(
            block.get("ca_file").map(YamlValue::asPath),
            block.get("connect_timeout").map(YamlValue::duration).orElse(Duration.ofSeconds(10)),
            block.get("timeout").map(YamlValue::duration).orElse(Duration.ofMinutes(5)),
            compression(block, url));
    return new ConnectionConfig.ClickHouse(
        name,
        url,
        block.name("database", "default"),
        credentials.of(block).orElse(new Login("default", "")),
        settings,
        transport);
  }

  private static TransportOptions.Compression compression(YamlSection block, URI url) {
    String word = block.get("compression").map(YamlValue::text).orElse("auto");
    boolean loopback = url.getAuthority().matches("(localhost|127(\\.\\d+){3}|\\[::1]):\\d+");
    Optional<Boolean> wanted =
        word.equalsIgnoreCase("auto") ? Optional.of(!loopback) : Keywords.parseFlag(word);
    return wanted
        .map(on -> on ? TransportOptions.Compression.LZ4 : TransportOptions.Compression.NONE)
        .or(() -> Keywords.parse(TransportOptions.Compression.class, word))
        .orElseThrow(
            () ->
                block
                    .require("compression")
                    .unknown("value", List.of("auto", "none", "lz4", "zstd")));
  }

  private static URI url(YamlValue value) {
    String remedy = "Write it as http://host:8123 or https://host:8443";
    URI url;
    try {
      url = new URI(value.text().strip());
    } catch (URISyntaxException e) {
      throw value.invalid("not a URL", remedy);
    }
    String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
    String authority = url.getRawAuthority();
    if (!scheme.matches("https?") || authority == null) {
      throw value.invalid("not an HTTP URL", remedy);
    }
    if (authority.contains("@") || url.getRawQuery() != null || url.getRawFragment() != null) {
      throw value.invalid(
          "the URL holds more than a host, a port and a path",
          "Use the keys credentials, database and settings for the rest");
    }
    String port = authority.matches(".*:\\d+") ? "" : scheme.equals("http") ? ":8123" : ":8443";
    return URI.create(
        scheme
            + "://"
            + authority.toLowerCase(Locale.ROOT)
            + port
            + CharMatcher.is('/').trimTrailingFrom(url.getRawPath()));
  }
}
