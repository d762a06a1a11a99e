package io.floe.sql.catalog;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** A table, with the work that has been pushed into it so far. Immutable. */
public interface Relation extends Plan {
  /** Those columns, in that order. With none, some cheap column stands in. */
  Relation select(List<Integer> columns);

  /** Absent unless the answer is the same as a local filter's. */
  default Optional<Relation> where(RexNode condition) {
    return Optional.empty();
  }

  default Optional<Relation> limit(long rows) {
    return Optional.empty();
  }

  /** A text column's value in each row, if there are rows and they are known without reading. */
  default List<String> knownValues(int column) {
    return List.of();
  }

  /** What EXPLAIN shows, which also tells one relation from another. */
  Map<String, Object> explain();
}
