package io.floe.sql.local.window;

import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates the values of any range of rows, without reading each row of the range. NULLs are
 * passed over.
 */
final class RangeAggregator {
  private final BinaryOperator<Object> operator;
  private final boolean running;
  private final @Nullable Object[] nodes;
  private final int size;

  /**
   * If every run starts with the first row, the values are combined one by one, as a database adds
   * floats. Else they form a tree.
   */
  RangeAggregator(
      int size,
      IntFunction<@Nullable Object> values,
      BinaryOperator<Object> operator,
      boolean running) {
    this.operator = operator;
    this.running = running;
    this.size = size;
    this.nodes = new Object[running ? size + 1 : 2 * size];
    for (int row = 0; row < size; row++) {
      if (running) {
        nodes[row + 1] = combine(nodes[row], values.apply(row));
      } else {
        nodes[size + row] = values.apply(row);
      }
    }
    for (int node = size - 1; !running && node > 0; node--) {
      nodes[node] = combine(nodes[2 * node], nodes[2 * node + 1]);
    }
  }

  /** Null if the rows have no value. */
  @Nullable Object of(int start, int end) {
    if (running) {
      return nodes[end];
    }
    Object total = null;
    for (int low = start + size, high = end + size; low < high; low /= 2, high /= 2) {
      if (low % 2 == 1) {
        total = combine(total, nodes[low++]);
      }
      if (high % 2 == 1) {
        total = combine(total, nodes[--high]);
      }
    }
    return total;
  }

  private @Nullable Object combine(@Nullable Object first, @Nullable Object second) {
    return first == null ? second : second == null ? first : operator.apply(first, second);
  }
}
