package io.floe.sql.procedure.draft;

import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.TypeProposal;
import io.floe.config.DeclaredType;
import io.floe.source.ColumnDeclaration;
import io.floe.type.Column;
import io.floe.type.ColumnType;

/**
 * One column of a draft.
 *
 * @param type ClickHouse's
 * @param note for a comment beside it, on one line; empty unless its type is lossy or guessed
 * @param remarks the source's own comment
 */
record DraftColumn(
    String name,
    String type,
    DeclaredType declared,
    boolean nullable,
    String note,
    String remarks) {
  static DraftColumn of(Column column, ColumnDeclaration declaration, TypeProposal proposal) {
    String type = proposal.type();
    Column stored = ClickHouseTypes.WIDEST.column(column.name(), type).orElseThrow();
    String note =
        proposal.caveat().isEmpty() || declaration.type().isEmpty()
            ? proposal.caveat()
            : declaration.type() + " is " + proposal.caveat();
    return new DraftColumn(
        column.name(),
        type,
        declaredFor(stored.type()),
        stored.nullable(),
        oneLine(note),
        declaration.remarks());
  }

  /** Else a name or a type could end its comment. */
  static String oneLine(String text) {
    return text.replaceAll("[\\v\\p{C}]+", " ");
  }

  private static DeclaredType declaredFor(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> DeclaredType.BOOLEAN;
      case INTEGER -> DeclaredType.valueOf((type.min() == 0 ? "UINT" : "INT") + type.precision());
      case FLOAT -> DeclaredType.valueOf("FLOAT" + type.precision());
      case DECIMAL -> DeclaredType.DECIMAL;
      case DATE -> DeclaredType.DATE;
      case TIMESTAMP -> DeclaredType.DATETIME;
      case TEXT, BINARY, TIME -> DeclaredType.STRING;
    };
  }
}
