package io.floe.sql.plan;

import io.floe.sql.relation.ColumnLineage;
import io.floe.sql.type.Binding;
import io.floe.sql.type.PlannerOperators;
import io.floe.sql.type.SqlTypes;
import io.floe.type.ColumnType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Applies a source's {@code time_zone} to the expressions that convert between a timestamp and a
 * date, a text or a calendar field. A timestamp in a query is an instant, and is converted in the
 * zone of the column that it comes from, as it would be in the gate.
 */
final class ZonedExpressions extends RexShuttle {
  private final RexBuilder builder;
  private final RelNode operator;

  /** The values of the {@link Binding bindings} whose bodies are being visited. */
  private final Deque<RexNode> bound = new ArrayDeque<>();

  private ZonedExpressions(RelNode operator) {
    this.builder = operator.getCluster().getRexBuilder();
    this.operator = operator;
  }

  static RelNode applyTo(RelNode query) {
    return query.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode other) {
            RelNode rel = super.visit(other);
            return rel instanceof Project || rel instanceof Filter || rel instanceof Join
                ? rel.accept(new ZonedExpressions(rel))
                : rel;
          }
        });
  }

  @Override
  public RexNode visitCall(RexCall original) {
    if (original.getOperator() instanceof Binding) {
      RexNode value = original.getOperands().get(0);
      bound.push(value);
      RexNode body = original.getOperands().get(1).accept(this);
      bound.pop();
      return original.clone(original.getType(), List.of(value.accept(this), body));
    }
    RexCall call = (RexCall) super.visitCall(original);
    List<RexNode> timestamps =
        call.getOperands().stream()
            .filter(operand -> SqlTypes.isTimestamp(operand.getType()))
            .toList();
    if (call.isA(SqlKind.CAST) && SqlTypes.isTimestamp(call.getType())) {
      RexNode value = call.getOperands().get(0);
      return timestamps.isEmpty()
          ? zoneOf(value).map(zone -> instant(value, zone, call.getType())).orElse(call)
          : call;
    }
    if (timestamps.isEmpty()) {
      return call;
    }
    if (call.isA(SqlKind.BINARY_COMPARISON)
        || call.isA(SqlKind.CASE)
        || call.isA(SqlKind.COALESCE)) {
      return mapOperands(
          call,
          operand ->
              SqlTypeUtil.isDate(operand.getType())
                  ? zoneOf(operand)
                      .map(zone -> instant(operand, zone, timestamps.get(0).getType()))
                      .orElse(operand)
                  : operand);
    }
    Optional<RexNode> zone =
        timestamps.size() == 1 && readsCalendar(call)
            ? zoneOf(timestamps.get(0))
            : Optional.empty();
    if (zone.isEmpty()) {
      return call;
    }
    RexNode onWallClock =
        mapOperands(
            call,
            operand ->
                operand.equals(timestamps.get(0))
                    ? builder.makeCall(PlannerOperators.WALL_CLOCK, operand, zone.get())
                    : operand);
    return SqlTypes.isTimestamp(call.getType())
        ? instant(onWallClock, zone.get(), call.getType())
        : onWallClock;
  }

  /** Adding days or less, a test for NULL and the epoch are the same in every zone. */
  private static boolean readsCalendar(RexCall call) {
    boolean shifts =
        (call.isA(SqlKind.PLUS) || call.isA(SqlKind.MINUS))
            && call.getOperands().stream()
                .noneMatch(
                    operand ->
                        SqlTypeName.YEAR_INTERVAL_TYPES.contains(
                            operand.getType().getSqlTypeName()));
    return !shifts
        && !SqlTypeUtil.isBoolean(call.getType())
        && call.getOperands().stream()
            .noneMatch(
                operand ->
                    operand instanceof RexLiteral unit && unit.getValue() == TimeUnitRange.EPOCH);
  }

  private RexNode instant(RexNode value, RexNode zone, RelDataType model) {
    SqlTypes types = (SqlTypes) builder.getTypeFactory();
    boolean nullable = value.getType().isNullable();
    RexNode text =
        builder.makeAbstractCast(
            types.createTypeWithNullability(types.typeOf(ColumnType.TEXT), nullable), value, false);
    return builder.makeAbstractCast(
        types.createTypeWithNullability(model, nullable),
        builder.makeCall(PlannerOperators.INSTANT, text, zone),
        false);
  }

  /** Absent for UTC. */
  private Optional<RexNode> zoneOf(RexNode value) {
    ZoneId zone =
        ColumnLineage.oneZone(
            Stream.concat(Stream.of(value), bound.stream().limit(1))
                .flatMap(part -> ColumnLineage.of(operator.getInputs(), part)));
    return zone.equals(ZoneOffset.UTC)
        ? Optional.empty()
        : Optional.of(builder.makeLiteral(zone.getId()));
  }

  private static RexNode mapOperands(RexCall call, UnaryOperator<RexNode> mapping) {
    return call.clone(call.getType(), call.getOperands().stream().map(mapping).toList());
  }
}
