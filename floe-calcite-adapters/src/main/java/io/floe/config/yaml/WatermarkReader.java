package io.floe.config.yaml;

import io.floe.config.Schema;
import io.floe.config.Sink;
import io.floe.config.sync.TimeSpan;
import io.floe.config.sync.Watermark;
import io.floe.config.yaml.tree.AllowedKeys;
import io.floe.config.yaml.tree.YamlSection;
import io.floe.config.yaml.tree.YamlValue;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads an entity's {@code incremental_mode} and {@code watermark}. */
final class WatermarkReader {
  private static final AllowedKeys KEYS = AllowedKeys.of("column", "lookback");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,40}(\\.\\d{1,40})?");

  private enum Mode {
    NONE,
    ROW
  }

  private WatermarkReader() {}

  static Optional<Watermark> read(YamlSection entity, Sink sink, Schema schema, boolean hasQuery) {
    Optional<YamlValue> written = entity.get("incremental_mode");
    if (written.isPresent() && written.get().text().matches("(?i)file|archive")) {
      YamlValue mode = written.get();
      throw mode.unsupported(
          "Floe's incremental_mode " + mode.text(),
          "This driver loads databases: use row, with a watermark");
    }
    if (entity.choice("incremental_mode", Mode.NONE) == Mode.NONE) {
      if (entity.get("watermark").isPresent()) {
        YamlValue watermark = entity.require("watermark");
        throw watermark.invalid(
            "a watermark needs incremental_mode: row", "Add it, or remove the watermark");
      }
      return Optional.empty();
    }
    YamlValue mode = entity.require("incremental_mode");
    if (!hasQuery) {
      throw mode.invalid(
          "only an entity's own query can be read incrementally",
          "Give the entity a source with a query");
    }
    if (schema.primaryKey().isEmpty()) {
      throw mode.invalid(
          "an incremental load needs schema.primary_key, by which it knows a row that it reads again",
          "Declare the key");
    }
    if (sink.mode().isOverwrite()) {
      throw mode.invalid(
          "an incremental load cannot overwrite, which is the default write_mode",
          "Set sink.write_mode to append, merge_scd1 or merge_scd2");
    }
    YamlSection block = entity.require("watermark").section(KEYS);
    String column = block.require("column").name();
    return Optional.of(
        block
            .get("lookback")
            .map(lookback -> parse(column, lookback))
            .orElse(new Watermark(column, BigDecimal.ZERO, TimeSpan.ZERO)));
  }

  private static Watermark parse(String column, YamlValue lookback) {
    String text = lookback.text().strip();
    if (NUMBER.matcher(text.replace("_", "")).matches()) {
      return new Watermark(column, new BigDecimal(text.replace("_", "")), TimeSpan.ZERO);
    }
    return new Watermark(
        column,
        BigDecimal.ZERO,
        TimeSpan.parse(text)
            .orElseThrow(
                () ->
                    lookback.invalid(
                        "'" + text + "' is not a lookback",
                        "Write an ISO 8601 duration such as PT15M, PT1H or P2D, or a number for a column of numbers")));
  }
}
