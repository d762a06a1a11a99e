package io.floe.sql.local.expression;

import static java.util.Objects.requireNonNull;

import io.floe.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.jspecify.annotations.Nullable;

/** Builds calls of {@link LocalFunctions} and {@link TextFunctions}. */
public record LocalCalls(RexBuilder builder) {
  /** Enough for the seconds of the year 9999. */
  private static final int SECONDS_DIGITS = 12;

  public RexNode call(String function, RelDataType type, RexNode... operands) {
    return call(LocalFunctions.class, function, type, operands);
  }

  public RexNode textCall(String function, RelDataType type, RexNode... operands) {
    return call(TextFunctions.class, function, type, operands);
  }

  private RexNode call(Class<?> owner, String function, RelDataType type, RexNode... operands) {
    SqlOperator operator =
        new SqlUserDefinedFunction(
            new SqlIdentifier(function, SqlParserPos.ZERO),
            SqlKind.OTHER_FUNCTION,
            ReturnTypes.explicit(type),
            null,
            null,
            requireNonNull(ScalarFunctionImpl.create(owner, function)));
    return builder.makeCall(type, operator, List.of(operands));
  }

  /** A value that Java code gives, each time that generated code needs it. */
  public RexNode supplied(RelDataType type, Supplier<@Nullable Object> supplier) {
    return call("get", type, new Embedded(builder, Supplier.class, supplier));
  }

  /** What Java code makes of a value, which may be NULL. */
  RexNode applied(
      RelDataType type, Function<@Nullable Object, @Nullable Object> function, RexNode value) {
    return call("apply", type, new Embedded(builder, Function.class, function), value);
  }

  RexNode specialCall(String function, RelDataType type, RexNode... operands) {
    return call(SpecialValues.class, function, type, operands);
  }

  /** The same date or decimal, and a failure for one of the {@link SpecialValues}. */
  public RexNode ordinary(RexNode value) {
    return specialCall(
        SqlTypeUtil.isDate(value.getType()) ? "ordinaryDate" : "ordinaryNumber",
        value.getType(),
        value);
  }

  /**
   * The type in which local operators carry a value or a row: every timestamp is decimal seconds.
   */
  public RelDataType carried(RelDataType type) {
    RelDataTypeFactory types = builder.getTypeFactory();
    if (type.isStruct()) {
      return types.createStructType(
          type.getFieldList().stream().map(field -> carried(field.getType())).toList(),
          type.getFieldNames());
    }
    return SqlTypes.isTimestamp(type)
        ? like(
            type,
            types.createSqlType(
                SqlTypeName.DECIMAL,
                SECONDS_DIGITS + LocalFunctions.NANO_DIGITS,
                LocalFunctions.NANO_DIGITS))
        : type;
  }

  /** The second type, with the nullability of the first. */
  public RelDataType like(RelDataType model, RelDataType type) {
    return builder.getTypeFactory().createTypeWithNullability(type, model.isNullable());
  }

  public RexNode orderKey(RexNode text) {
    return textCall("orderKey", varchar(text.getType()), text);
  }

  public RexNode comparedFloat(RexNode number) {
    return call(
        "comparedFloat",
        typed(number.getType(), SqlTypeName.BIGINT),
        cast(number, SqlTypeName.DOUBLE));
  }

  /** Adds to the columns a key for each that Java would order otherwise than SQL. */
  public RelCollation sortable(RelCollation order, List<RexNode> columns) {
    List<RelFieldCollation> keys = new ArrayList<>();
    for (RelFieldCollation key : order.getFieldCollations()) {
      RexNode column = columns.get(key.getFieldIndex());
      if (SqlTypeUtil.isCharacter(column.getType())) {
        keys.add(key.withFieldIndex(append(columns, orderKey(column))));
      } else if (SqlTypeUtil.isApproximateNumeric(column.getType())) {
        keys.add(key.withFieldIndex(append(columns, comparedFloat(column))));
      } else {
        keys.add(key);
      }
    }
    return RelCollations.of(keys);
  }

  /**
   * Normalizes a grouping key, since groups are found by equals, by which 1.5 is not 1.50, and -0
   * not 0.
   */
  public RexNode canonical(RexNode value) {
    RelDataType type = value.getType();
    return switch (type.getSqlTypeName()) {
      case DECIMAL -> call("scaled", type, value, integer(type.getScale()));
      case REAL -> call("canonicalReal", type, value);
      case FLOAT, DOUBLE -> call("canonicalFloat", type, value);
      default -> value;
    };
  }

  public RexNode cast(RexNode value, SqlTypeName type) {
    return builder.makeAbstractCast(typed(value.getType(), type), value, false);
  }

  public RelDataType varchar(RelDataType model) {
    return typed(model, SqlTypeName.VARCHAR);
  }

  public RelDataType typed(RelDataType model, SqlTypeName name) {
    return like(model, builder.getTypeFactory().createSqlType(name));
  }

  public RexNode asDecimal(RexNode number) {
    return SqlTypeUtil.isDecimal(number.getType()) ? number : cast(number, SqlTypeName.DECIMAL);
  }

  public RexNode integer(int value) {
    return builder.makeExactLiteral(BigDecimal.valueOf(value));
  }

  /** Adds a column to a projection, and returns its position. */
  public static int append(List<RexNode> columns, RexNode column) {
    columns.add(column);
    return columns.size() - 1;
  }
}
