package io.floe.config;

import io.floe.config.option.Keywords;
import io.floe.type.ColumnType;
import java.util.Locale;
import java.util.Optional;

/** A column type of Floe's contracts. */
public enum DeclaredType {
  STRING,
  BOOLEAN,
  INT8,
  INT16,
  INT32,
  INT64,
  UINT8,
  UINT16,
  UINT32,
  UINT64,
  FLOAT32,
  FLOAT64,
  DECIMAL,
  DATE,
  DATETIME,
  TIME;

  /** Knows Floe's aliases, and ignores case, dashes and underscores. */
  public static Optional<DeclaredType> parse(String name) {
    String word = name.strip().toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
    return switch (word) {
      case "str", "text" -> Optional.of(STRING);
      case "bool" -> Optional.of(BOOLEAN);
      case "int", "integer", "long" -> Optional.of(INT64);
      case "float", "double", "number" -> Optional.of(FLOAT64);
      case "timestamp" -> Optional.of(DATETIME);
      default -> Keywords.parse(DeclaredType.class, word);
    };
  }

  /** The one that takes all values of that type. */
  public static DeclaredType of(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOLEAN;
      case INTEGER -> valueOf((type.min() == 0 ? "UINT" : "INT") + type.precision());
      case FLOAT -> valueOf("FLOAT" + type.precision());
      case DECIMAL -> DECIMAL;
      case DATE -> DATE;
      case TIMESTAMP -> DATETIME;
      case TEXT, BINARY, TIME -> STRING;
    };
  }
}
