package io.floe.sql.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import io.floe.error.FloeException;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import io.floe.type.Storage;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Calcite's type factory, with conversions between Calcite's types and {@link ColumnType}. */
public final class SqlTypes extends JavaTypeFactoryImpl {
  /** Calcite has no decimal without a scale, so one of at least this scale stands for it. */
  private static final int ANY_SCALE = 100;

  /**
   * A text with a notation is a VARCHAR of a length that no other has, so that it keeps it through
   * any operator.
   */
  private static final BiMap<Storage, Integer> NOTATION_LENGTHS =
      ImmutableBiMap.of(
          Storage.Notation.PADDED,
          1_100_000_000,
          Storage.Notation.BITS,
          1_200_000_000,
          Storage.Notation.BITS_ARRAY,
          1_300_000_000,
          Storage.Notation.BYTES_ARRAY,
          1_400_000_000,
          Storage.Notation.VARIANT,
          1_500_000_000);

  public SqlTypes() {
    super(new ExactTypeSystem());
  }

  /** The default is Latin-1, which refuses most literals of the world. */
  @Override
  public Charset getDefaultCharset() {
    return UTF_8;
  }

  /**
   * Beside an exact number a REAL is widened, since it would round 16777217. A text or a decimal of
   * no size stays one, so that a recursive query keeps its types.
   */
  @Override
  public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
    RelDataType common = super.leastRestrictive(types, rule);
    if (common == null) {
      return null;
    }
    boolean widens =
        switch (common.getSqlTypeName()) {
          case REAL -> types.stream().anyMatch(SqlTypeUtil::isExactNumeric);
          case DECIMAL ->
              types.stream()
                  .anyMatch(type -> SqlTypeUtil.equalSansNullability(type, widest(common)));
          case CHAR, VARCHAR ->
              types.stream()
                  .anyMatch(
                      type ->
                          SqlTypeUtil.isCharacter(type)
                              && type.getPrecision() != common.getPrecision()
                              // Beside a literal, a text keeps its notation.
                              && (type.getSqlTypeName() != SqlTypeName.CHAR
                                  || !NOTATION_LENGTHS.containsValue(common.getPrecision())));
          default -> false;
        };
    return widens ? createTypeWithNullability(widest(common), common.isNullable()) : common;
  }

  public RelDataType rowOf(List<Column> columns) {
    Builder row = builder();
    columns.forEach(
        column -> row.add(column.name(), typeOf(column.type())).nullable(column.nullable()));
    return row.build();
  }

  public RelDataType typeOf(ColumnType stored) {
    ColumnType type = stored.asSigned();
    return switch (type.kind()) {
      case BOOLEAN -> createSqlType(SqlTypeName.BOOLEAN);
      case INTEGER ->
          createSqlType(
              switch (type.precision()) {
                case 8 -> SqlTypeName.TINYINT;
                case 16 -> SqlTypeName.SMALLINT;
                case 32 -> SqlTypeName.INTEGER;
                default -> SqlTypeName.BIGINT;
              });
      case FLOAT ->
          createSqlType(type.precision() == Float.SIZE ? SqlTypeName.REAL : SqlTypeName.DOUBLE);
      case DECIMAL ->
          type.precision() == 0
              ? createSqlType(SqlTypeName.DECIMAL, 3 * ANY_SCALE, ANY_SCALE)
              : createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
      case TEXT, TIME ->
          createSqlType(
              SqlTypeName.VARCHAR,
              NOTATION_LENGTHS.getOrDefault(type.storage(), RelDataType.PRECISION_NOT_SPECIFIED));
      case BINARY -> createSqlType(SqlTypeName.VARBINARY);
      case DATE -> createSqlType(SqlTypeName.DATE);
      case TIMESTAMP -> createSqlType(SqlTypeName.TIMESTAMP, type.scale());
    };
  }

  /** The type of that kind which holds the most, and NULL. */
  public RelDataType widest(RelDataType type) {
    return createTypeWithNullability(
        switch (type.getSqlTypeName()) {
          case TINYINT, SMALLINT, INTEGER -> typeOf(ColumnType.signed(64));
          case DECIMAL -> typeOf(ColumnType.ANY_DECIMAL);
          case REAL, FLOAT -> typeOf(ColumnType.FLOAT64);
          case CHAR, VARCHAR -> typeOf(ColumnType.TEXT);
          case BINARY, VARBINARY -> typeOf(ColumnType.BINARY);
          case TIMESTAMP -> typeOf(ColumnType.timestamp(9));
          default -> type;
        },
        true);
  }

  public static SqlDataTypeSpec anyDecimal(SqlParserPos at) {
    return new SqlDataTypeSpec(
        new SqlBasicTypeNameSpec(SqlTypeName.DECIMAL, 3 * ANY_SCALE, ANY_SCALE, at), at);
  }

  public static List<Column> columnsOf(RelDataType row) {
    return row.getFieldList().stream()
        .map(
            field ->
                new Column(
                    field.getName(),
                    columnType(field.getType(), field.getName()),
                    field.getType().isNullable()))
        .toList();
  }

  public static boolean isAnyDecimal(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.DECIMAL && type.getScale() >= ANY_SCALE;
  }

  public static boolean has(RelDataType type, Storage.Notation notation) {
    return notation.equals(NOTATION_LENGTHS.inverse().get(type.getPrecision()));
  }

  public static boolean isTimestamp(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.TIMESTAMP;
  }

  /** Throws, naming the column, if no column type corresponds. */
  public static ColumnType columnType(RelDataType type, String name) {
    return switch (type.getSqlTypeName()) {
      case BOOLEAN -> ColumnType.BOOLEAN;
      case TINYINT -> ColumnType.signed(8);
      case SMALLINT -> ColumnType.signed(16);
      case INTEGER -> ColumnType.signed(32);
      case BIGINT -> ColumnType.signed(64);
      case REAL -> ColumnType.FLOAT32;
      case FLOAT, DOUBLE -> ColumnType.FLOAT64;
      case DECIMAL ->
          isAnyDecimal(type)
              ? ColumnType.ANY_DECIMAL
              : ColumnType.decimal(type.getPrecision(), type.getScale());
      case CHAR, VARCHAR, NULL, TIME ->
          ColumnType.TEXT.keptAs(
              NOTATION_LENGTHS.inverse().getOrDefault(type.getPrecision(), Storage.Simple.PLAIN));
      case BINARY, VARBINARY -> ColumnType.BINARY;
      case DATE -> ColumnType.DATE;
      case TIMESTAMP -> ColumnType.timestamp(type.getPrecision());
      default ->
          throw FloeException.unsupported(
              "The type " + type.getSqlTypeName() + " of the result column " + name,
              "CAST it to VARCHAR");
    };
  }
}
