package io.floe.source;

import io.floe.batch.Column;
import io.floe.batch.ColumnType;
import java.util.Optional;

/** How one kind of database spells names and values, and which comparisons it gets right. */
public interface Dialect {
  default String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  default String text(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /**
   * The column as the left side of a comparison, with whatever makes text compare by code point.
   */
  String operand(Column column, boolean ordering);

  /**
   * A Boolean, BigDecimal, String, LocalDate or LocalDateTime as the right side. There is none if
   * the database might then answer otherwise than standard SQL.
   */
  Optional<String> literal(Column column, Object value);

  /** What to select from a table whose rows are only counted. */
  default SourceColumn constant() {
    return new SourceColumn(new Column("one", ColumnType.signed(32), false), "1", Wire.LONG, false);
  }
}
