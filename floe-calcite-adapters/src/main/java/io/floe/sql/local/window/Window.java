package io.floe.sql.local.window;

import io.floe.batch.Cancellation;
import io.floe.error.FloeException;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowExclusion;
import org.jspecify.annotations.Nullable;

/**
 * Computes one window function with its OVER clause. Calcite's own operator has no PERCENT_RANK,
 * mistakes NULLs and descending keys in a RANGE, and reads a sliding window anew for each row.
 */
public final class Window {
  private final List<RelFieldCollation> partitionKeys;
  private final List<RelFieldCollation> orderKeys;
  private final WindowFunction function;

  /**
   * @param arguments the call's, as columns of the rows
   * @param column adds an expression to the rows, and returns its column
   */
  public Window(RexOver call, List<Integer> arguments, ToIntFunction<RexNode> column) {
    RexWindow window = call.getWindow();
    if (!WindowFunction.KNOWN.contains(call.getKind())
        || call.isDistinct()
        || window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
      throw FloeException.unsupported(
          "The window function "
              + call.getAggOperator().getName()
              + (WindowFunction.KNOWN.contains(call.getKind()) ? " with DISTINCT or EXCLUDE" : ""),
          "Compute it with floe.native_query");
    }
    this.partitionKeys =
        window.partitionKeys.stream()
            .map(key -> new RelFieldCollation(column.applyAsInt(key)))
            .toList();
    this.orderKeys =
        window.orderKeys.stream()
            .map(
                key ->
                    new RelFieldCollation(
                        column.applyAsInt(key.left), key.getDirection(), key.getNullDirection()))
            .toList();
    this.function = new WindowFunction(call, arguments, new Frame(window, orderKeys));
  }

  /** Sorts the rows, and hands over each with its value. */
  public void compute(
      List<@Nullable Object[]> rows,
      Cancellation cancellation,
      BiConsumer<@Nullable Object[], @Nullable Object> results) {
    Comparator<@Nullable Object[]> partitioning = ValueOrder.ofRows(partitionKeys);
    Comparator<@Nullable Object[]> order = ValueOrder.ofRows(orderKeys);
    Comparator<@Nullable Object[]> both = partitioning.thenComparing(order);
    rows.sort(
        (first, second) -> {
          cancellation.check();
          return both.compare(first, second);
        });
    for (int start = 0, end = 1; start < rows.size(); end++) {
      if (end == rows.size() || partitioning.compare(rows.get(start), rows.get(end)) != 0) {
        IntFunction<@Nullable Object> values =
            function.over(new Partition(rows.subList(start, end), order));
        for (int row = start; row < end; row++) {
          cancellation.check();
          results.accept(rows.get(row), values.apply(row - start));
        }
        start = end;
      }
    }
  }
}
