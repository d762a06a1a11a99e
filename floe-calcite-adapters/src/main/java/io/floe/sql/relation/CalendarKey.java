package io.floe.sql.relation;

import static io.floe.source.CalendarField.DAY;
import static io.floe.source.CalendarField.MONTH;
import static io.floe.source.CalendarField.QUARTER;
import static io.floe.source.CalendarField.YEAR;

import io.floe.source.CalendarField;
import io.floe.sql.type.Constants;
import io.floe.sql.type.PlannerOperators;
import io.floe.sql.type.SqlTypes;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/**
 * An expression, such as a month's first day, whose values are equal exactly where some fields of
 * one column's are. So a source can group by those fields, and the expression is computed from any
 * value of each group.
 *
 * @param zone in which the expression reads the fields
 */
public record CalendarKey(RexInputRef column, List<CalendarField> fields, ZoneId zone) {
  private static final Map<TimeUnitRange, List<CalendarField>> PERIODS =
      Map.of(
          TimeUnitRange.YEAR, List.of(YEAR),
          TimeUnitRange.QUARTER, List.of(YEAR, QUARTER),
          TimeUnitRange.MONTH, List.of(YEAR, MONTH),
          TimeUnitRange.DAY, List.of(YEAR, MONTH, DAY));
  private static final Pattern FORMAT = Pattern.compile("YYYY([-/.]?MM([-/.]?DD)?)?");

  public static Optional<CalendarKey> of(RexNode expression) {
    if (!(expression instanceof RexCall call) || call.getOperands().isEmpty()) {
      return Optional.empty();
    }
    RexNode first = call.getOperands().get(0);
    RexNode last = Util.last(call.getOperands());
    if (call.isA(SqlKind.FLOOR)) {
      return periodOf(last).flatMap(fields -> reading(first, fields));
    }
    if (call.isA(SqlKind.EXTRACT)) {
      return periodOf(first).flatMap(fields -> reading(last, List.of(Util.last(fields))));
    }
    if (call.getOperator().getName().equals("TO_CHAR")) {
      return Constants.valueOf(last)
          .map(format -> FORMAT.matcher(format.toString()))
          .filter(Matcher::matches)
          .flatMap(
              format ->
                  reading(
                      first,
                      format.group(2) != null
                          ? List.of(YEAR, MONTH, DAY)
                          : format.group(1) != null ? List.of(YEAR, MONTH) : List.of(YEAR)));
    }
    if (!keepsDaysApart(call)) {
      return Optional.empty();
    }
    return call.isA(SqlKind.CAST) && SqlTypeUtil.isDate(call.getType())
        ? reading(first, List.of(YEAR, MONTH, DAY)).or(() -> of(first))
        : of(first);
  }

  /** A cast, or a change of zone, of the start of a day. */
  private static boolean keepsDaysApart(RexCall call) {
    RelDataType type = call.getType();
    return Constants.keepsValue(call)
        || call.getOperator().equals(PlannerOperators.INSTANT)
        || call.getOperator().equals(PlannerOperators.WALL_CLOCK)
        || (call.isA(SqlKind.CAST)
            && (SqlTypeUtil.isDate(type)
                || SqlTypes.isTimestamp(type)
                || (SqlTypeUtil.isCharacter(type)
                    && type.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED)));
  }

  private static Optional<List<CalendarField>> periodOf(RexNode unit) {
    return unit instanceof RexLiteral literal && literal.getValue() instanceof TimeUnitRange range
        ? Optional.ofNullable(PERIODS.get(range))
        : Optional.empty();
  }

  private static Optional<CalendarKey> reading(RexNode value, List<CalendarField> fields) {
    if (value instanceof RexCall call && call.getOperator().equals(PlannerOperators.WALL_CLOCK)) {
      return reading(call.getOperands().get(0), fields)
          .flatMap(
              key ->
                  Constants.valueOf(call.getOperands().get(1))
                      .map(
                          zone -> new CalendarKey(key.column, fields, ZoneId.of(zone.toString()))));
    }
    RexNode bare = Constants.bare(value);
    if (bare instanceof RexCall cast
        && cast.isA(SqlKind.CAST)
        && SqlTypes.isTimestamp(cast.getType())
        && SqlTypeUtil.isDate(cast.getOperands().get(0).getType())) {
      return reading(cast.getOperands().get(0), fields);
    }
    return bare instanceof RexInputRef column
            && (SqlTypeUtil.isDate(column.getType()) || SqlTypes.isTimestamp(column.getType()))
        ? Optional.of(new CalendarKey(column, fields, ZoneOffset.UTC))
        : Optional.empty();
  }
}
