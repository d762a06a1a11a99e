package io.floe.config.yaml;

import com.google.common.collect.Maps;
import io.floe.config.ConnectionConfig;
import io.floe.config.report.ReportConfig;
import io.floe.config.sync.TimeSpan;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import io.floe.error.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the {@code report} block. */
final class ReportReader {
  static final AllowedKeys KEYS =
      AllowedKeys.of("path", "formatter", "clickhouse", "lease", "retention")
          .withForeign("storage");
  private static final AllowedKeys CLICKHOUSE = AllowedKeys.of("connection", "database");
  private static final Duration LEASE = Duration.ofSeconds(60);

  private ReportReader() {}

  static ReportConfig read(YamlSection report, ConnectionReader connections) {
    Optional<Path> path = report.get("path").map(YamlValue::asPath);
    Optional<TimeSpan> retention = report.get("retention").map(ReportReader::retention);
    if (report.get("clickhouse").isEmpty()) {
      report.forbid(
          List.of("lease"),
          "a lease needs report.clickhouse; in a folder, a run lives as long as its process");
      return new ReportConfig(
          path.or(() -> Optional.of(report.self().file().folder().resolve("report"))),
          Optional.empty(),
          retention);
    }
    YamlSection block = report.section("clickhouse", CLICKHOUSE);
    return new ReportConfig(
        path,
        Optional.of(
            new ReportConfig.InClickHouse(
                connection(block.require("connection"), connections),
                block.name("database", "floe"),
                report.get("lease").map(ReportReader::lease).orElse(LEASE))),
        retention);
  }

  /** It may be one that an entity spells out. */
  private static String connection(YamlValue name, ConnectionReader connections) {
    Set<String> names =
        Maps.filterValues(
                connections.withShortNames(),
                connection -> connection.kind() == ConnectionConfig.Kind.CLICKHOUSE)
            .keySet();
    return Spelling.resolve(name.text(), names)
        .orElseThrow(() -> name.unknown("ClickHouse connection", names));
  }

  private static Duration lease(YamlValue value) {
    if (value.duration().toSeconds() < 1) {
      throw value.invalid(
          "a lease of less than a second would end before it is renewed", "Write 60s");
    }
    return value.duration();
  }

  private static TimeSpan retention(YamlValue value) {
    return TimeSpan.parse(value.text())
        .filter(span -> !span.isZero())
        .orElseThrow(
            () ->
                value.invalid(
                    "'" + value.text() + "' is not a retention",
                    "Write an ISO 8601 duration above zero, such as P90D or P1Y, or remove it to keep all runs"));
  }
}
