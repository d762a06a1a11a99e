package io.floe.config.yaml;

import com.google.common.base.CharMatcher;
import io.floe.config.report.LineageConfig;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.Variables;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code lineage} block, and what the environment adds to it. */
record LineageReader(Credentials credentials, Map<String, String> environment) {
  private static final String API_KEY = "OPENLINEAGE_API_KEY";
  private static final AllowedKeys KEYS =
      AllowedKeys.of(
          "url",
          "endpoint",
          "namespace",
          "api_key",
          "timeout_secs",
          "max_failures",
          "job_name",
          "producer");

  /** The result throws if a variable is not set, which fails no load. */
  Supplier<LineageConfig> read(YamlValue value) {
    YamlSection block = value.section(KEYS);
    return Variables.deferringUnset(
        () ->
            new LineageConfig(
                url(block),
                block.require("namespace").name(),
                apiKey(block),
                Duration.ofSeconds(
                    block.get("timeout_secs").map(seconds -> seconds.number(1, 3600)).orElse(5L)),
                Math.toIntExact(
                    block.get("max_failures").map(count -> count.number(1, 1_000_000)).orElse(3L)),
                block.name(
                    "job_name",
                    com.google.common.io.Files.getNameWithoutExtension(
                        value.file().name().replaceFirst("^classpath:", ""))),
                block.get("producer").map(LineageReader::producer),
                parent()));
  }

  private Optional<String> apiKey(YamlSection block) {
    variable(API_KEY).ifPresent(block.self().variables()::addSecret);
    return block
        .get("api_key")
        .map(credentials::secret)
        .map(String::strip)
        .filter(key -> !key.isEmpty())
        .or(() -> variable(API_KEY));
  }

  private static URI url(YamlSection block) {
    YamlValue written = block.require("url");
    CharMatcher slash = CharMatcher.is('/');
    return uri(slash.trimTrailingFrom(written.text().strip())
            + "/"
            + slash.trimLeadingFrom(block.name("endpoint", "api/v1/lineage").strip()))
        .filter(
            url ->
                String.valueOf(url.getScheme()).matches("(?i)https?")
                    && url.getRawAuthority() != null
                    && !url.getRawAuthority().contains("@")
                    && url.getRawQuery() == null)
        .orElseThrow(
            () ->
                written.invalid(
                    "not an HTTP URL of a host, a port and a path",
                    "Write it as http://host:5000, and a key under api_key"));
  }

  private static URI producer(YamlValue value) {
    return uri(value.text().strip())
        .filter(URI::isAbsolute)
        .orElseThrow(() -> value.invalid("not a URI", "Write it as https://host/path"));
  }

  private static Optional<URI> uri(String text) {
    try {
      return Optional.of(new URI(text));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  /** OpenLineage's own variable names the task exactly. Airflow and Dagster set the others. */
  private Optional<LineageConfig.Parent> parent() {
    Optional<String> namespace = variable("OPENLINEAGE_NAMESPACE");
    return variable("OPENLINEAGE_PARENT_ID")
        .map(Pattern.compile("([^/]+)/(.+)/([^/]+)")::matcher)
        .filter(Matcher::matches)
        .map(id -> new LineageConfig.Parent(id.group(1), id.group(2), id.group(3)))
        .or(
            () ->
                variable("AIRFLOW_CTX_DAG_RUN_ID")
                    .map(
                        run ->
                            new LineageConfig.Parent(
                                namespace.orElse("airflow"),
                                variable("AIRFLOW_CTX_DAG_ID").orElse("airflow")
                                    + variable("AIRFLOW_CTX_TASK_ID")
                                        .map(task -> "." + task)
                                        .orElse(""),
                                run)))
        .or(
            () ->
                variable("DAGSTER_RUN_ID")
                    .map(
                        run ->
                            new LineageConfig.Parent(
                                namespace.orElse("dagster"),
                                variable("DAGSTER_JOB_NAME").orElse("dagster"),
                                run)));
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }
}
