package io.floe.sql.pushdown;

import com.google.common.collect.ImmutableMap;
import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.mirror.TableEntities;
import io.floe.source.SourceColumn;
import io.floe.sql.relation.Basis;
import io.floe.sql.relation.Relation;
import io.floe.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A relation for a user's query that is sent to the source unchanged. The columns that are not
 * wanted are dropped as they come.
 */
record VerbatimRelation(
    SourceReader reader,
    String sql,
    List<SourceColumn> all,
    List<Integer> selected,
    Optional<Basis> basis)
    implements Relation {
  static Relation of(SourceReader reader, String sql, List<SourceColumn> columns, Basis basis) {
    return new VerbatimRelation(
        reader,
        sql,
        columns,
        IntStream.range(0, columns.size()).boxed().toList(),
        Optional.of(basis));
  }

  @Override
  public List<Column> columns() {
    return selected.stream().map(index -> all.get(index).column()).toList();
  }

  @Override
  public Relation select(List<Integer> columns) {
    return new VerbatimRelation(
        reader,
        sql,
        all,
        columns.isEmpty() ? List.of(0) : columns.stream().map(selected::get).toList(),
        Optional.empty());
  }

  @Override
  public WantedColumn wanted(int column) {
    return TableEntities.wanted(reader.source(), all.get(selected.get(column)));
  }

  @Override
  public Map<String, Object> explain() {
    return ImmutableMap.of("sql", sql, "columns", selected);
  }

  @Override
  public BatchStream open(Execution execution) {
    BatchStream whole = reader.read(List.of(sql), all, false, execution);
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        try (Batch batch = whole.next()) {
          return batch == null ? null : batch.select(selected);
        }
      }

      @Override
      public void close() {
        whole.close();
      }
    };
  }
}
