package io.floe.sql.catalog;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.floe.batch.BatchStream;
import io.floe.batch.Column;
import io.floe.batch.Execution;
import io.floe.source.Dialect;
import io.floe.source.SourceColumn;
import io.floe.source.SourceQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rex.RexNode;

/** A SELECT from one table of a source. */
record SourceRelation(
    From from, List<SourceColumn> selected, List<String> conditions, OptionalLong mostRows)
    implements Relation {
  /**
   * Where the rows come from.
   *
   * @param table its quoted name, or a subquery with an alias
   * @param settings the user's, if the source is ClickHouse
   */
  record From(
      Database database, String table, Map<String, String> settings, Optional<Integer> fetchSize) {
    Dialect dialect() {
      return database.source().dialect();
    }
  }

  static SourceRelation of(From from, List<SourceColumn> columns) {
    return new SourceRelation(
        from,
        columns.stream().map(column -> column.in(from.database.zone())).toList(),
        List.of(),
        OptionalLong.empty());
  }

  @Override
  public List<Column> columns() {
    return selected.stream().map(SourceColumn::column).toList();
  }

  @Override
  public Relation select(List<Integer> columns) {
    List<SourceColumn> kept =
        columns.isEmpty()
            ? List.of(from.dialect().constant())
            : columns.stream().map(selected::get).toList();
    return new SourceRelation(from, kept, conditions, mostRows);
  }

  @Override
  public Optional<Relation> where(RexNode condition) {
    if (mostRows.isPresent()) {
      return Optional.empty();
    }
    return new FilterTranslator(from.dialect(), selected)
        .translate(condition)
        .map(sql -> ImmutableList.<String>builder().addAll(conditions).add(sql).build())
        .map(all -> new SourceRelation(from, selected, all, mostRows));
  }

  @Override
  public Optional<Relation> limit(long rows) {
    return rows < mostRows.orElse(Long.MAX_VALUE)
        ? Optional.of(new SourceRelation(from, selected, conditions, OptionalLong.of(rows)))
        : Optional.empty();
  }

  @Override
  public Map<String, Object> explain() {
    return from.settings.isEmpty()
        ? Map.of("sql", sql())
        : ImmutableMap.of("sql", sql(), "settings", from.settings);
  }

  @Override
  public BatchStream open(Execution execution) {
    return from.database
        .source()
        .read(
            new SourceQuery(
                sql(),
                selected.stream().map(SourceColumn::wire).toList(),
                Optional.empty(),
                from.fetchSize),
            from.settings,
            execution);
  }

  private String sql() {
    return selected.stream()
            .map(SourceColumn::selection)
            .collect(joining(", ", "SELECT ", " FROM " + from.table))
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
        + (mostRows.isEmpty() ? "" : " LIMIT " + mostRows.getAsLong());
  }
}
