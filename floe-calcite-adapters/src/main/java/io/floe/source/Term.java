package io.floe.source;

import io.floe.type.Column;
import io.floe.type.ColumnType;

/**
 * An expression in a source's SQL, with the type of its values.
 *
 * @param sql which needs no parentheses as an operand
 */
public record Term(String sql, SourceColumn source) {
  public Column column() {
    return source.column();
  }

  public ColumnType type() {
    return source.column().type();
  }

  public boolean is(ColumnType.Kind kind) {
    return type().kind() == kind;
  }

  public boolean supports(PushdownSupport level) {
    return source.support().includes(level);
  }

  /** Another expression whose values are of the same kind. */
  public Term as(String other) {
    return new Term(other, source);
  }

  public Term orNull() {
    Column column = column();
    return new Term(
        sql,
        source.as(
            new Column(column.name(), column.type(), true, column.zone(), column.instants())));
  }
}
