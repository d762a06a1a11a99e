package io.floe.jdbc.value;

import com.google.common.collect.ImmutableMap;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.Timestamp;
import java.util.Map;
import org.apache.calcite.avatica.ColumnMetaData;

/**
 * How JDBC describes a column's type.
 *
 * @param objectClass of what getObject returns
 * @param size digits or characters, and 0 for a decimal of any size
 */
public record JdbcType(JDBCType type, Class<?> objectClass, int size, int scale) {
  /** Not 0, which tools that copy a table take for the length. */
  private static final int ANY_LENGTH = Integer.MAX_VALUE;

  public static JdbcType of(ColumnType stored) {
    ColumnType type = stored.asSigned();
    return switch (type.kind()) {
      case BOOLEAN -> new JdbcType(JDBCType.BOOLEAN, Boolean.class, 1, 0);
      case INTEGER ->
          switch (type.precision()) {
            case 8 -> new JdbcType(JDBCType.TINYINT, Integer.class, 3, 0);
            case 16 -> new JdbcType(JDBCType.SMALLINT, Integer.class, 5, 0);
            case 32 -> new JdbcType(JDBCType.INTEGER, Integer.class, 10, 0);
            default -> new JdbcType(JDBCType.BIGINT, Long.class, 19, 0);
          };
      case FLOAT ->
          type.precision() == Float.SIZE
              ? new JdbcType(JDBCType.REAL, Float.class, 9, 0)
              : new JdbcType(JDBCType.DOUBLE, Double.class, 17, 0);
      case DECIMAL ->
          new JdbcType(JDBCType.DECIMAL, BigDecimal.class, type.precision(), type.scale());
      case TEXT, TIME -> new JdbcType(JDBCType.VARCHAR, String.class, ANY_LENGTH, 0);
      case BINARY -> new JdbcType(JDBCType.VARBINARY, byte[].class, ANY_LENGTH, 0);
      case DATE -> new JdbcType(JDBCType.DATE, Date.class, 10, 0);
      case TIMESTAMP ->
          new JdbcType(
              JDBCType.TIMESTAMP,
              Timestamp.class,
              type.scale() == 0 ? 19 : 20 + type.scale(),
              type.scale());
    };
  }

  public int number() {
    return type.getVendorTypeNumber();
  }

  /**
   * A column in a listing, of a table or of a routine: the two name some of the same facts
   * differently.
   */
  public static Map<String, Object> catalogRow(Column column, int position) {
    JdbcType jdbc = of(column.type());
    ImmutableMap.Builder<String, Object> row =
        ImmutableMap.<String, Object>builder()
            .put("COLUMN_NAME", column.name())
            .put("ORDINAL_POSITION", position)
            .put("DATA_TYPE", jdbc.number())
            .put("TYPE_NAME", jdbc.type.getName())
            .put("NUM_PREC_RADIX", 10)
            .put("RADIX", 10)
            .put(
                "NULLABLE",
                column.nullable()
                    ? DatabaseMetaData.columnNullable
                    : DatabaseMetaData.columnNoNulls)
            .put("IS_NULLABLE", column.nullable() ? "YES" : "NO");
    if (jdbc.size > 0) {
      row.put("COLUMN_SIZE", jdbc.size)
          .put("PRECISION", jdbc.size)
          .put("DECIMAL_DIGITS", jdbc.scale)
          .put("SCALE", jdbc.scale);
    }
    if (jdbc.size == ANY_LENGTH) {
      row.put("CHAR_OCTET_LENGTH", ANY_LENGTH);
    }
    return row.buildOrThrow();
  }

  public static ColumnMetaData describe(int index, Column column) {
    JdbcType jdbc = of(column.type());
    boolean isNumber = Number.class.isAssignableFrom(jdbc.objectClass);
    int displaySize =
        jdbc.size == 0 || jdbc.size == ANY_LENGTH
            ? 255
            : Math.max(5, jdbc.size + (isNumber ? 2 : 0));
    return new ColumnMetaData(
        index,
        /* autoIncrement= */ false,
        /* caseSensitive= */ jdbc.type == JDBCType.VARCHAR,
        /* searchable= */ true,
        /* currency= */ false,
        column.nullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls,
        /* signed= */ isNumber,
        displaySize,
        column.name(),
        column.name(),
        /* schemaName= */ "",
        jdbc.size,
        jdbc.scale,
        /* tableName= */ "",
        /* catalogName= */ "",
        ColumnMetaData.scalar(jdbc.number(), jdbc.type.getName(), ColumnMetaData.Rep.OBJECT),
        /* readOnly= */ true,
        /* writable= */ false,
        /* definitelyWritable= */ false,
        jdbc.objectClass.getName());
  }
}
