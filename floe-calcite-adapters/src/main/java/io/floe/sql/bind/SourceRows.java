package io.floe.sql.bind;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.gate.cast.ColumnMapping;
import io.floe.load.plan.LoadPlan;
import io.floe.source.RowWindow;
import io.floe.source.Snapshot;
import io.floe.source.SourceRange;
import io.floe.source.SourceRanges;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.RowByRow;
import io.floe.type.Cell;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;

/**
 * A load's query, of which the load may want some rows only.
 *
 * @param whole the plan for all of them
 * @param pushdown whether the source is told which ones
 */
record SourceRows(
    InsertSource source,
    QueryPlan whole,
    List<ColumnMapping> key,
    Optional<ColumnMapping> watermark,
    boolean pushdown,
    boolean varies,
    Optional<Snapshot> snapshot,
    ParameterSetCounts counts)
    implements LoadPlan.Rows {
  @Override
  public BatchStream all(Execution execution) {
    return whole.open(execution);
  }

  @Override
  public BatchStream some(
      Optional<Cell> start, List<Map<String, String>> keys, Execution execution) {
    return narrowed(start, keys).plan(counts).open(execution);
  }

  @Override
  public BatchStream keys(Execution execution) {
    return source
        .narrowed(Lists.transform(key, SourceRows::position))
        .plan(new ParameterSetCounts(1))
        .open(execution);
  }

  @Override
  public boolean isSplitBy(ColumnMapping column) {
    return column
        .input()
        .flatMap(input -> RowByRow.of(source.root()).filter(rows -> rows.isSplitBy(input.index())))
        .isPresent();
  }

  @Override
  public Optional<SourceRanges> ranges(Optional<Cell> start, Execution execution) {
    return RowByRow.of(narrowed(start, List.of()).root())
        .flatMap(rows -> rows.relation().ranges(execution));
  }

  @Override
  public LoadPlan.Rows range(SourceRange range) {
    InsertSource part = source.over(relation -> relation.range(range));
    return new SourceRows(
        part, part.plan(counts), key, watermark, pushdown, varies, snapshot, counts);
  }

  @Override
  public String operators() {
    return RelOptUtil.toString(source.over(relation -> relation.range(SourceRange.WHOLE)).root());
  }

  @Override
  public void reject(long index) {
    counts.reject(index);
  }

  /**
   * The whole query, unless the source can be told of both. It would compare a column that the
   * entity reinterprets by its own reading of the values.
   */
  InsertSource narrowed(Optional<Cell> start, List<Map<String, String>> keys) {
    Optional<RowWindow.Since> since =
        start.flatMap(
            least ->
                watermark
                    .filter(column -> !column.format().reinterprets())
                    .map(column -> new RowWindow.Since(position(column), least)));
    Optional<RowWindow.Among> among =
        keys.isEmpty()
            ? Optional.empty()
            : key.stream()
                .flatMap(column -> among(column, keys).stream())
                .max(Comparator.comparingInt(some -> some.values().size()));
    return pushdown && since.isPresent() == start.isPresent() && among.isEmpty() == keys.isEmpty()
        ? source.within(new RowWindow(since, among))
        : source;
  }

  /** One column's values of those keys, if the source holds them just as the target does. */
  private static Optional<RowWindow.Among> among(
      ColumnMapping column, List<Map<String, String>> keys) {
    ColumnType read = column.input().orElseThrow().column().type();
    ColumnType stored = column.target().type();
    List<String> texts =
        keys.stream().map(text -> requireNonNull(text.get(column.name()))).distinct().toList();
    List<Object> values =
        texts.stream().flatMap(text -> valueOf(text, read.kind()).stream()).toList();
    boolean isAlike =
        column.takesValuesAsTheyAre()
            && stored.isPlain()
            && !stored.isFixedText()
            && (read.kind() == stored.kind()
                || (read.kind() == ColumnType.Kind.INTEGER
                    && stored.kind() == ColumnType.Kind.DECIMAL)
                || (read.kind() == ColumnType.Kind.DECIMAL
                    && stored.kind() == ColumnType.Kind.INTEGER));
    return isAlike && values.size() == texts.size()
        ? Optional.of(new RowWindow.Among(position(column), values))
        : Optional.empty();
  }

  private static Optional<Object> valueOf(String text, ColumnType.Kind kind) {
    byte[] bytes = text.getBytes(ISO_8859_1);
    return Optional.ofNullable(
        switch (kind) {
          case INTEGER, DECIMAL -> text.matches("-?\\d+(\\.\\d+)?") ? new BigDecimal(text) : null;
          case DATE -> text.matches("\\d{4}-\\d\\d-\\d\\d") ? LocalDate.parse(text) : null;
          case TEXT -> Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : null;
          default -> null;
        });
  }

  private static int position(ColumnMapping column) {
    return column.input().orElseThrow().index();
  }
}
