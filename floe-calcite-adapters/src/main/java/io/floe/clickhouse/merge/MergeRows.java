package io.floe.clickhouse.merge;

import static java.util.stream.Collectors.joining;

import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.MergeOptions;
import io.floe.config.WriteMode;
import io.floe.config.sync.OnMissing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes the conditions that tell a merge's rows apart: current, matched, missing, returned and
 * changed ones.
 *
 * @param staged the table of the new rows
 * @param keptKeys the table of the keys that the source has besides theirs
 */
public record MergeRows(WriteRequest request, String staged, Optional<String> keptKeys) {
  String old() {
    return StoredRows.merged(request.target());
  }

  String key() {
    return comparable(request.key());
  }

  /** The staged rows that have no equal among the current ones. */
  String newVersions() {
    List<String> compared =
        request.merge().compared().isEmpty()
            ? request.columnNames().stream()
                .filter(
                    column ->
                        !request.key().contains(column)
                            && !request.merge().ignored().contains(column))
                .toList()
            : request.merge().compared();
    String row = comparable(Stream.concat(request.key().stream(), compared.stream()).toList());
    return "(SELECT * FROM %s WHERE (%s) NOT IN (SELECT %2$s FROM %s WHERE %s AND %s))"
        .formatted(staged, row, old(), isCurrent(), keyIn(staged));
  }

  /** The condition for a row that is neither closed nor marked as deleted. */
  public static String isCurrent(WriteRequest request) {
    if (request.mode() == WriteMode.MERGE_SCD2) {
      return "ifNull(" + Sql.name(request.merge().currentFlag()) + " != 0, false)";
    }
    return request.merge().deletes().action() == OnMissing.MARK
        ? "(" + Sql.name(MergeOptions.DELETED_AT) + " IS NULL)"
        : "1";
  }

  String isCurrent() {
    return isCurrent(request);
  }

  boolean does(OnMissing action) {
    return request.mode() == WriteMode.MERGE_SCD1
        && request.merge().deletes().areApplied()
        && request.merge().deletes().action() == action;
  }

  String isKept() {
    return keptKeys.map(this::keyIn).orElse("0");
  }

  String isMissing() {
    return request.merge().deletes().areApplied()
        ? "(%s AND NOT %s AND NOT %s)".formatted(isCurrent(), keyIn(staged), isKept())
        : "0";
  }

  String hasReturned() {
    return does(OnMissing.MARK) ? "(NOT %s AND %s)".formatted(isCurrent(), isKept()) : "0";
  }

  String isClosed() {
    return "((%s AND %s) OR %s)".formatted(isCurrent(), keyIn(newVersions()), isMissing());
  }

  String keyIn(String rows) {
    return "((%s) IN (SELECT %1$s FROM %s))".formatted(key(), rows);
  }

  String comparable(List<String> columns) {
    return columns.stream().map(column -> comparable("", column)).collect(joining(", "));
  }

  /** A column that is not fed may have a type that the driver does not know. */
  String comparable(String table, String column) {
    String name = table + Sql.name(column);
    return request.target().known(column).map(known -> Sql.comparable(known, name)).orElse(name);
  }
}
