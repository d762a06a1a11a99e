package io.floe.sql.procedure.draft;

import io.floe.clickhouse.table.ClickHouseTypes;
import io.floe.clickhouse.table.TypeProposal;
import io.floe.config.DeclaredType;
import io.floe.source.ColumnDeclaration;
import io.floe.type.Column;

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
        DeclaredType.of(stored.type()),
        stored.nullable(),
        oneLine(note),
        declaration.remarks());
  }

  /** Else a name or a type could end its comment. */
  static String oneLine(String text) {
    return text.replaceAll("[\\v\\p{C}]+", " ");
  }
}
