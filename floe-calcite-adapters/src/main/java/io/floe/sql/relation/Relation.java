package io.floe.sql.relation;

import io.floe.batch.Execution;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.source.RowWindow;
import io.floe.source.SourceRange;
import io.floe.source.SourceRanges;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/**
 * A table, with the work that has been pushed into it so far. Immutable. A method that pushes down
 * a step returns empty unless the answer would be the same as the local operator's.
 */
public interface Relation extends QueryPlan {
  /**
   * Those columns, in that order. With none, one cheap column is read, so that rows can be counted.
   */
  Relation select(List<Integer> columns);

  default Optional<Relation> project(List<RexNode> values) {
    return Optional.empty();
  }

  default Optional<Relation> where(RexNode condition) {
    return Optional.empty();
  }

  /** At least the rows that meet the condition, which must then be checked again. */
  default Optional<Relation> candidates(RexNode condition) {
    return Optional.empty();
  }

  /** At least the rows of the window. */
  default Optional<Relation> within(RowWindow window) {
    return Optional.empty();
  }

  /** To be read in that many ranges at once, if it is the rows of a large table that allows it. */
  default Relation splitIfLarge(int count, Execution execution) {
    return this;
  }

  /** Whether it is read in ranges of that column. */
  default boolean isSplitBy(int column) {
    return false;
  }

  /** For other processes to read. Absent unless it is split. */
  default Optional<SourceRanges> ranges(Execution execution) {
    return Optional.empty();
  }

  /** One of its {@link #ranges}, which is not split again. */
  default Relation range(SourceRange range) {
    return this;
  }

  /** False if it has more rows, or if finding out would cost as much as reading them. */
  default boolean hasAtMost(int rows, Execution execution) {
    return false;
  }

  /** That column as a load would create it. */
  default WantedColumn wanted(int column) {
    return WantedColumn.of(columns().get(column));
  }

  default Optional<Relation> order(List<RelFieldCollation> keys) {
    return Optional.empty();
  }

  default Optional<Relation> limit(long rows) {
    return Optional.empty();
  }

  /**
   * Takes an aggregate whose input has this relation's columns. One that has a calendar key is
   * grouped by that, and gives its least value.
   */
  default Optional<Relation> aggregate(
      Aggregate aggregate, Map<Integer, CalendarKey> calendarKeys) {
    return Optional.empty();
  }

  default Optional<Relation> join(JoinRelType type, Relation right, RexNode condition) {
    return Optional.empty();
  }

  /** A text column's value in each row, if there are rows and they are known without reading. */
  default List<String> knownValues(int column) {
    return List.of();
  }

  /**
   * Of a table as a statement names it, before any work is pushed into it. Absent for rows that the
   * driver supplies.
   */
  default Optional<Basis> basis() {
    return Optional.empty();
  }

  /** What EXPLAIN shows, which also tells one relation from another. */
  Map<String, Object> explain();
}
