package io.floe.jdbc.metadata;

import com.google.common.collect.ImmutableMap;
import io.floe.jdbc.value.JdbcType;
import io.floe.type.ColumnType;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The types that a result's column may have, as {@link DatabaseMetaData#getTypeInfo} lists them.
 */
public final class TypeInfo {
  private static final int MOST_DIGITS = 1000;

  /** Each at its widest. */
  private static final List<ColumnType> TYPES =
      List.of(
          ColumnType.BOOLEAN,
          ColumnType.signed(8),
          ColumnType.signed(16),
          ColumnType.signed(32),
          ColumnType.signed(64),
          ColumnType.FLOAT32,
          ColumnType.FLOAT64,
          ColumnType.decimal(MOST_DIGITS, MOST_DIGITS),
          ColumnType.TEXT,
          ColumnType.BINARY,
          ColumnType.DATE,
          ColumnType.timestamp(9));

  private TypeInfo() {}

  public static List<Map<String, Object>> rows() {
    return TYPES.stream()
        .map(JdbcType::of)
        .sorted(Comparator.comparing(JdbcType::number))
        .map(TypeInfo::row)
        .toList();
  }

  private static Map<String, Object> row(JdbcType type) {
    boolean isText = type.type() == JDBCType.VARCHAR;
    return ImmutableMap.<String, Object>builder()
        .put("TYPE_NAME", type.type().getName())
        .put("DATA_TYPE", type.number())
        .put("PRECISION", type.size())
        .put("NULLABLE", DatabaseMetaData.typeNullable)
        .put("CASE_SENSITIVE", isText)
        .put(
            "SEARCHABLE", isText ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic)
        .put("UNSIGNED_ATTRIBUTE", false)
        .put("FIXED_PREC_SCALE", false)
        .put("AUTO_INCREMENT", false)
        .put("MINIMUM_SCALE", 0)
        .put("MAXIMUM_SCALE", type.scale())
        .put("NUM_PREC_RADIX", 10)
        .putAll(spelling(type.type()))
        .buildOrThrow();
  }

  private static Map<String, String> spelling(JDBCType type) {
    return switch (type) {
      case VARCHAR ->
          Map.of("LITERAL_PREFIX", "'", "LITERAL_SUFFIX", "'", "CREATE_PARAMS", "length");
      case VARBINARY ->
          Map.of("LITERAL_PREFIX", "X'", "LITERAL_SUFFIX", "'", "CREATE_PARAMS", "length");
      case DATE -> Map.of("LITERAL_PREFIX", "DATE '", "LITERAL_SUFFIX", "'");
      case TIMESTAMP ->
          Map.of(
              "LITERAL_PREFIX", "TIMESTAMP '", "LITERAL_SUFFIX", "'", "CREATE_PARAMS", "precision");
      case DECIMAL -> Map.of("CREATE_PARAMS", "precision,scale");
      default -> Map.of();
    };
  }
}
