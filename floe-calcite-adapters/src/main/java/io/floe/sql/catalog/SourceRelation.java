package io.floe.sql.catalog;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.floe.batch.BatchStream;
import io.floe.batch.Column;
import io.floe.batch.Execution;
import io.floe.source.Source;
import io.floe.source.SourceColumn;
import io.floe.source.SourceQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rex.RexNode;

/**
 * A SELECT from one table of a source.
 *
 * @param table its quoted name
 * @param settings the user's ClickHouse settings, if the source is ClickHouse
 */
record SourceRelation(
    Source source,
    String table,
    List<SourceColumn> selected,
    List<String> conditions,
    OptionalLong mostRows,
    Map<String, String> settings)
    implements Relation {

  @Override
  public List<Column> columns() {
    return selected.stream().map(SourceColumn::column).toList();
  }

  @Override
  public Relation select(List<Integer> columns) {
    List<SourceColumn> kept =
        columns.isEmpty()
            ? List.of(source.dialect().constant())
            : columns.stream().map(selected::get).toList();
    return new SourceRelation(source, table, kept, conditions, mostRows, settings);
  }

  @Override
  public Optional<Relation> where(RexNode condition) {
    if (mostRows.isPresent()) {
      return Optional.empty();
    }
    return new FilterTranslator(source.dialect(), selected)
        .translate(condition)
        .map(sql -> ImmutableList.<String>builder().addAll(conditions).add(sql).build())
        .map(all -> new SourceRelation(source, table, selected, all, mostRows, settings));
  }

  @Override
  public Optional<Relation> limit(long rows) {
    return rows < mostRows.orElse(Long.MAX_VALUE)
        ? Optional.of(
            new SourceRelation(
                source, table, selected, conditions, OptionalLong.of(rows), settings))
        : Optional.empty();
  }

  @Override
  public Map<String, Object> explain() {
    return settings.isEmpty()
        ? Map.of("sql", sql())
        : ImmutableMap.of("sql", sql(), "settings", settings);
  }

  @Override
  public BatchStream open(Execution execution) {
    return source.read(
        new SourceQuery(sql(), selected.stream().map(SourceColumn::wire).toList()),
        settings,
        execution);
  }

  private String sql() {
    return selected.stream()
            .map(SourceColumn::selection)
            .collect(joining(", ", "SELECT ", " FROM " + table))
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
        + (mostRows.isEmpty() ? "" : " LIMIT " + mostRows.getAsLong());
  }
}
