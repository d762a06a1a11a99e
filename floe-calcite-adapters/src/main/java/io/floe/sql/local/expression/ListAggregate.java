package io.floe.sql.local.expression;

import static java.util.Objects.requireNonNull;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.schema.impl.AggregateFunctionImpl;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of LISTAGG that generated code calls. Calcite's own copies the whole text
 * again for each row.
 */
public final class ListAggregate {
  private ListAggregate() {}

  /** The text so far, and whether there was a value: no values give NULL, not an empty text. */
  public static final class Joined {
    private final StringBuilder text = new StringBuilder();
    private boolean hasValues;
  }

  public static Joined init() {
    return new Joined();
  }

  public static Joined add(Joined joined, String value, String separator) {
    joined.text.append(joined.hasValues ? separator : "").append(value);
    joined.hasValues = true;
    return joined;
  }

  public static @Nullable String result(Joined joined) {
    return joined.hasValues ? joined.text.toString() : null;
  }

  public static SqlAggFunction operator(RelDataType type) {
    return new SqlUserDefinedAggFunction(
        new SqlIdentifier("LISTAGG", SqlParserPos.ZERO),
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(type),
        null,
        null,
        requireNonNull(AggregateFunctionImpl.create(ListAggregate.class)),
        false,
        false,
        Optionality.OPTIONAL);
  }
}
