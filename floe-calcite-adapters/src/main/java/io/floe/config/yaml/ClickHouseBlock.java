package io.floe.config.yaml;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import io.floe.config.ConnectionConfig;
import io.floe.config.Login;
import io.floe.config.TransportOptions;
import io.floe.config.option.Keywords;
import io.floe.config.option.Options;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a {@code clickhouse} block. */
record ClickHouseBlock(Credentials credentials) {
  static final AllowedKeys KEYS =
      AllowedKeys.of(
          "url",
          "nodes",
          "proxy",
          "client_certificate",
          "client_certificate_password",
          "database",
          "credentials",
          "settings",
          "ca_file",
          "connect_timeout",
          "timeout",
          "compression");

  private static final Pattern PROXY =
      Pattern.compile("(?i)http://([\\w.-]+|\\[[\\da-f:]+])(?::(\\d{1,5}))?/?");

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
    List<URI> nodes = block.list("nodes").stream().map(ClickHouseBlock::url).distinct().toList();
    if (Stream.concat(Stream.of(url), nodes.stream())
        .allMatch(one -> one.getScheme().equals("http"))) {
      for (String key : List.of("ca_file", "client_certificate")) {
        block.forbid(List.of(key), key + " needs an https URL");
      }
    }
    TransportOptions transport =
        new TransportOptions(
            block.get("ca_file").map(YamlValue::asPath),
            certificate(block),
            block.get("proxy").flatMap(ClickHouseBlock::proxy),
            block.get("connect_timeout").map(YamlValue::duration).orElse(Duration.ofSeconds(10)),
            block.get("timeout").map(YamlValue::duration).orElse(Duration.ofMinutes(5)),
            compression(block, url));
    return new ConnectionConfig.ClickHouse(
        name,
        url,
        nodes,
        block.name("database", "default"),
        credentials.of(block).orElse(new Login("default", "")),
        settings,
        transport);
  }

  private Optional<TransportOptions.ClientCertificate> certificate(YamlSection block) {
    Optional<YamlValue> file = block.get("client_certificate");
    if (file.isEmpty()) {
      block.forbid(List.of("client_certificate_password"), "it needs client_certificate");
    }
    return file.map(
        path ->
            new TransportOptions.ClientCertificate(
                path.asPath(),
                block.get("client_certificate_password").map(credentials::secret).orElse("")));
  }

  private static Optional<ProxySelector> proxy(YamlValue value) {
    String text = value.text().strip();
    if (text.equalsIgnoreCase("system")) {
      return Optional.ofNullable(ProxySelector.getDefault());
    }
    if (text.isEmpty() || text.equalsIgnoreCase("none")) {
      return Optional.empty();
    }
    if (text.contains("@")) {
      throw value.unsupported(
          "A login for the proxy", "Use a proxy that admits this host without one");
    }
    Matcher url = PROXY.matcher(text);
    if (!url.matches() || Integer.parseInt(requireNonNullElse(url.group(2), "80")) > 65_535) {
      throw value.invalid("not an HTTP proxy's URL", "Write http://host:3128, system or none");
    }
    return Optional.of(
        ProxySelector.of(
            InetSocketAddress.createUnresolved(
                url.group(1), Integer.parseInt(requireNonNullElse(url.group(2), "80")))));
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
