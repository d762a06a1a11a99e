package io.floe.sql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import io.floe.batch.NumberText;
import io.floe.source.Dialect;
import io.floe.source.SourceColumn;
import io.floe.sql.type.Constants;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Writes a condition in a source's dialect, if it is on the allow-list: a column compared with a
 * literal, IS NULL, and AND, OR and NOT over those.
 *
 * <p>NOT is moved down to the comparisons, so nothing depends on how a source tells NULL from
 * false.
 */
record FilterTranslator(Dialect dialect, List<SourceColumn> columns) {
  Optional<String> translate(RexNode condition) {
    return translate(condition, false);
  }

  private Optional<String> translate(RexNode node, boolean negated) {
    if (node instanceof RexInputRef) {
      return compare(node, SqlKind.EQUALS, !negated);
    }
    if (!(node instanceof RexCall call)) {
      return Optional.empty();
    }
    List<RexNode> operands = call.getOperands();
    return switch (call.getKind()) {
      case NOT -> translate(operands.get(0), !negated);
      case AND, OR -> combine(operands, call.isA(SqlKind.AND) != negated, negated);
      case IS_NULL, IS_NOT_NULL ->
          column(operands.get(0))
              .filter(
                  column ->
                      column.comparable() || column.column().type().kind() != ColumnType.Kind.TEXT)
              .map(
                  column ->
                      dialect.identifier(column.column().name())
                          + (call.isA(SqlKind.IS_NULL) != negated ? " IS NULL" : " IS NOT NULL"));
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL -> {
        SqlKind kind = negated ? call.getKind().negateNullSafe() : call.getKind();
        yield Constants.valueOf(operands.get(1))
            .flatMap(value -> compare(operands.get(0), kind, value))
            .or(
                () ->
                    Constants.valueOf(operands.get(0))
                        .flatMap(value -> compare(operands.get(1), kind.reverse(), value)));
      }
      default -> Optional.empty();
    };
  }

  private Optional<String> combine(List<RexNode> operands, boolean all, boolean negated) {
    List<String> parts =
        operands.stream().flatMap(operand -> translate(operand, negated).stream()).toList();
    return parts.size() == operands.size()
        ? Optional.of("(" + String.join(all ? " AND " : " OR ", parts) + ")")
        : Optional.empty();
  }

  private Optional<String> compare(RexNode side, SqlKind kind, Object value) {
    boolean ordering = kind != SqlKind.EQUALS && kind != SqlKind.NOT_EQUALS;
    return column(side)
        .filter(SourceColumn::comparable)
        .map(SourceColumn::column)
        .flatMap(
            column ->
                asValueOf(column.type(), value)
                    .flatMap(typed -> asStored(column, typed))
                    .flatMap(typed -> dialect.literal(column, typed))
                    .map(
                        literal ->
                            dialect.operand(column, ordering) + " " + kind.sql + " " + literal));
  }

  private Optional<SourceColumn> column(RexNode node) {
    return Constants.bare(node) instanceof RexInputRef reference
        ? Optional.of(columns.get(reference.getIndex()))
        : Optional.empty();
  }

  private static Optional<Object> asValueOf(ColumnType type, Object value) {
    if (type.kind() == ColumnType.Kind.FLOAT
        && value instanceof Double number
        && Double.isFinite(number)) {
      return Optional.of(new BigDecimal(NumberText.shortest(number)));
    }
    boolean matches =
        switch (type.kind()) {
          case BOOLEAN -> value instanceof Boolean;
          case INTEGER, DECIMAL, FLOAT -> value instanceof BigDecimal;
          // Half of a surrogate pair would be sent as a question mark.
          case TEXT -> value instanceof String text && UTF_8.newEncoder().canEncode(text);
          case DATE -> value instanceof LocalDate;
          case TIMESTAMP -> value instanceof LocalDateTime;
          case BINARY, TIME -> false;
        };
    return matches ? Optional.of(value) : Optional.empty();
  }

  /** The source compares wall clocks, which an instant in a repeated hour has none of its own. */
  private static Optional<Object> asStored(Column column, Object value) {
    if (!(value instanceof LocalDateTime instant)) {
      return Optional.of(value);
    }
    LocalDateTime wallClock =
        LocalDateTime.ofInstant(instant.toInstant(ZoneOffset.UTC), column.zone());
    return column.zone().getRules().getTransition(wallClock) == null
        ? Optional.of(wallClock)
        : Optional.empty();
  }
}
