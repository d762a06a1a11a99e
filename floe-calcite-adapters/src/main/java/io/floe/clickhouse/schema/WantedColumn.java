package io.floe.clickhouse.schema;

import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.TypeProposal;
import io.floe.config.DeclaredType;
import io.floe.source.TypeHint;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A column as a load would create it.
 *
 * @param type ClickHouse's, without Nullable
 * @param kinds those of its values: as it would be stored, and as they are read. None if they are
 *     only guessed
 * @param remarks the source's own comment
 */
public record WantedColumn(
    String name, String type, boolean nullable, List<ValueKind> kinds, String remarks) {
  /** For a column of a query, in the type that a draft would propose. */
  public static WantedColumn of(
      Column column, TypeProposal proposal, boolean isGuessed, String remarks) {
    ValueKind read = ValueKind.of(column.type());
    ValueKind stored = read == ValueKind.BYTES ? read : ValueKind.of(proposal.stored());
    return new WantedColumn(
        column.name(),
        proposal.type(),
        column.nullable(),
        isGuessed || column.type().isMixed() ? List.of() : List.of(stored, read),
        remarks);
  }

  /** For one that no catalog describes. */
  public static WantedColumn of(Column column) {
    return of(column, TypeProposal.of(column, "", Optional.empty()), false, "");
  }

  /** One that the driver fills by itself. */
  public static WantedColumn own(String name, String type, boolean nullable) {
    return new WantedColumn(name, type, nullable, List.of(), "");
  }

  public WantedColumn named(String other) {
    return new WantedColumn(other, type, nullable, kinds, remarks);
  }

  public WantedColumn as(String other, boolean mayBeNull) {
    return new WantedColumn(name, other, mayBeNull, kinds, remarks);
  }

  /** The type of a contract that takes all its values. */
  public DeclaredType declaredType() {
    return DeclaredType.of(new TypeProposal(type, "").stored());
  }

  /** As it is once an entity has declared that type, whose values are of the given one. */
  public WantedColumn declared(DeclaredType declared, ColumnType values) {
    WantedColumn cast =
        of(
            new Column(name, values, nullable),
            TypeProposal.of(
                new Column(name, values, nullable), "", Optional.of(TypeHint.of(values))),
            false,
            remarks);
    boolean isSame = declared == declaredType();
    return new WantedColumn(
        name,
        isSame ? type : cast.type,
        nullable,
        isSame && kinds.isEmpty()
            ? kinds
            : Stream.concat(
                    (isSame ? kinds : cast.kinds).stream(), (isSame ? cast.kinds : kinds).stream())
                .toList(),
        remarks);
  }

  TargetTable.Field field(boolean inSortingKey, boolean inPartitionKey) {
    return new TargetTable.Field(
        name,
        nullable ? Widening.nullable(type) : type,
        "",
        inSortingKey,
        inPartitionKey,
        "",
        kinds.isEmpty() ? remarks : kinds.get(0).commented(remarks));
  }
}
