package io.floe.sql.pushdown;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.mirror.TableEntities;
import io.floe.source.PushdownSupport;
import io.floe.source.RowWindow;
import io.floe.source.Snapshot;
import io.floe.source.SourceRange;
import io.floe.source.SourceRanges;
import io.floe.source.Term;
import io.floe.sql.relation.Basis;
import io.floe.sql.relation.CalendarKey;
import io.floe.sql.relation.Relation;
import io.floe.type.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/**
 * A relation that is read by running a SELECT on a source, into which further work can be pushed.
 *
 * @param split present while it is a partitioned table's rows, in no order and with no limit
 * @param table likewise, for a table that has no partitions
 */
record SourceRelation(
    SourceReader reader,
    SourceSelect query,
    Optional<RangeSplit> split,
    Optional<BaseTable> table,
    Optional<Basis> basis)
    implements Relation {
  SourceRelation(SourceReader reader, SourceSelect query) {
    this(reader, query, Optional.empty(), Optional.empty(), Optional.empty());
  }

  @Override
  public List<Column> columns() {
    return query.terms().stream().map(Term::column).toList();
  }

  @Override
  public Relation select(List<Integer> columns) {
    return rowByRow(query.selecting(columns.stream().map(query.terms()::get).toList()));
  }

  @Override
  public Optional<Relation> project(List<RexNode> values) {
    List<Term> terms =
        values.stream()
            .flatMap(value -> new TermTranslator(query).translate(value).stream())
            .toList();
    return terms.size() == values.size()
            && (query.dialect().hasAliases() || query.terms().containsAll(terms))
        ? Optional.of(rowByRow(query.selecting(terms)))
        : Optional.empty();
  }

  @Override
  public Optional<Relation> where(RexNode condition) {
    return narrowed(new ConditionTranslator(query).translate(condition));
  }

  @Override
  public Optional<Relation> candidates(RexNode condition) {
    return narrowed(new ConditionTranslator(query).candidates(condition));
  }

  @Override
  public Optional<Relation> within(RowWindow window) {
    List<Optional<String>> tests =
        Streams.concat(
                window
                    .since()
                    .map(
                        since ->
                            new RangePredicate(query.dialect(), query.terms().get(since.column()))
                                .since(since.start()))
                    .stream(),
                window
                    .among()
                    .map(
                        among ->
                            new ConditionTranslator(query)
                                .among(query.terms().get(among.column()), among.values()))
                    .stream())
            .toList();
    return tests.isEmpty() || !tests.stream().allMatch(Optional::isPresent)
        ? Optional.empty()
        : ofFewRows()
            .narrowed(
                Optional.of(
                    tests.size() == 1
                        ? tests.get(0).orElseThrow()
                        : tests.stream()
                            .map(Optional::orElseThrow)
                            .collect(joining(" OR ", "(", ")"))));
  }

  /** A query that joins or groups may do all its work before its first row. */
  @Override
  public boolean hasAtMost(int rows, Execution execution) {
    return query.depth() == 0
        && query
            .selecting(List.of())
            .limit(rows + 1L)
            .filter(probe -> new SourceRelation(reader, probe).readAll(execution).size() <= rows)
            .isPresent();
  }

  @Override
  public WantedColumn wanted(int column) {
    return TableEntities.wanted(reader.source(), query.terms().get(column).source());
  }

  @Override
  public Optional<Relation> order(List<RelFieldCollation> keys) {
    if (!query.canNest()
        || !keys.stream()
            .allMatch(
                key -> query.terms().get(key.getFieldIndex()).supports(PushdownSupport.ORDER))) {
      return Optional.empty();
    }
    SourceSelect rows = query.unlimited();
    List<String> order = new ArrayList<>();
    for (RelFieldCollation key : keys) {
      Term term = rows.terms().get(key.getFieldIndex());
      boolean nullsFirst = key.nullDirection == RelFieldCollation.NullDirection.FIRST;
      order.add(rows.dialect().order(term, key.getDirection().isDescending(), nullsFirst));
    }
    return Optional.of(asAWhole(rows.orderedBy(order)));
  }

  @Override
  public Optional<Relation> limit(long rows) {
    return query.limit(rows).map(this::asAWhole);
  }

  @Override
  public Optional<Relation> aggregate(Aggregate aggregate, Map<Integer, CalendarKey> calendarKeys) {
    return query.canNest()
        ? new AggregateTranslator(query.unlimited())
            .translate(aggregate, calendarKeys)
            .map(this::asAWhole)
        : Optional.empty();
  }

  @Override
  public Optional<Relation> join(JoinRelType type, Relation right, RexNode condition) {
    return right instanceof SourceRelation other
            && other.reader.equals(reader)
            && query.canNest()
            && other.query.canNest()
        ? new JoinTranslator(query, other.query).translate(type, condition).map(this::asAWhole)
        : Optional.empty();
  }

  @Override
  public Map<String, Object> explain() {
    Map<String, Object> items = new LinkedHashMap<>(reader.explain(query.sql()));
    split.ifPresent(ranges -> items.put("partitions", ranges.toString()));
    return items;
  }

  @Override
  public Relation splitIfLarge(int count, Execution execution) {
    return table
        .flatMap(base -> base.split(count, reader, execution))
        .<Relation>map(
            chosen ->
                new SourceRelation(reader, query, Optional.of(chosen), Optional.empty(), basis))
        .orElse(this);
  }

  @Override
  public boolean isSplitBy(int column) {
    return split
        .filter(cut -> cut.predicate().term().sql().equals(query.terms().get(column).sql()))
        .isPresent();
  }

  @Override
  public Optional<SourceRanges> ranges(Execution execution) {
    return inRanges(
        ranges ->
            new SourceRanges(ranges, Snapshot.of(reader.source(), List.of(query.sql()), execution)),
        execution);
  }

  @Override
  public Relation range(SourceRange range) {
    String snapshot = range.snapshot();
    return new SourceRelation(
        snapshot == null ? reader : reader.through(new Snapshot(reader.source(), snapshot, false)),
        query.whereAll(range.conditions()));
  }

  @Override
  public BatchStream open(Execution execution) {
    return inRanges(ranges -> read(ranges, execution), execution)
        .orElseGet(() -> read(List.of(List.of()), execution));
  }

  /**
   * Starts a read of its ranges. Absent if it is not split, or if the database refuses a split that
   * nobody asked for, such as for a limit on connections.
   */
  private <T> Optional<T> inRanges(Function<List<List<String>>, T> starting, Execution execution) {
    try {
      return split.map(cut -> starting.apply(cut.ranges(query, reader, execution)));
    } catch (FloeException e) {
      if (!split.orElseThrow().isAutomatic() || !e.code().isOfAConnection()) {
        throw e;
      }
      execution.warn(
          ErrorCode.READ_NOT_SPLIT.warning(
              "A large table of the connection %s is read by one reader, since %s could not start (%s). If its database allows no more connections, give the table count: 1 under partitions."
                  .formatted(reader.connection(), split.get().count(), e.code().label())));
      return Optional.empty();
    }
  }

  private BatchStream read(List<List<String>> ranges, Execution execution) {
    return reader.read(
        Lists.transform(ranges, range -> query.whereAll(range).sql()),
        query.terms().stream().map(Term::source).toList(),
        split.filter(RangeSplit::isAutomatic).isPresent(),
        execution);
  }

  /** A window's rows are few, and without an index each range would search the table for them. */
  private SourceRelation ofFewRows() {
    return new SourceRelation(
        reader, query, split.filter(cut -> !cut.isAutomatic()), Optional.empty(), basis);
  }

  private Optional<Relation> narrowed(Optional<String> condition) {
    return condition
        .filter(sql -> query.mostRows().isEmpty())
        .filter(
            sql ->
                sql.length() + query.conditions().stream().mapToInt(String::length).sum()
                    <= query.dialect().longestWhere())
        .map(query::where)
        .map(this::rowByRow);
  }

  private Relation rowByRow(SourceSelect other) {
    return new SourceRelation(reader, other, split, table, Optional.empty());
  }

  private Relation asAWhole(SourceSelect other) {
    return new SourceRelation(reader, other);
  }
}
