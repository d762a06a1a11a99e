package io.floe.sql.local.window;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one partition in their order, and which of them are peers. */
final class Partition {
  private final List<@Nullable Object[]> rows;
  private final int[] groups;
  private final int[] starts;

  Partition(List<@Nullable Object[]> rows, Comparator<@Nullable Object[]> order) {
    this.rows = rows;
    this.groups = new int[rows.size()];
    this.starts = new int[rows.size() + 1];
    int group = 0;
    for (int row = 1; row < rows.size(); row++) {
      if (order.compare(rows.get(row - 1), rows.get(row)) != 0) {
        starts[++group] = row;
      }
      groups[row] = group;
    }
    starts[group + 1] = rows.size();
  }

  int size() {
    return rows.size();
  }

  @Nullable Object value(int row, int column) {
    return rows.get(row)[column];
  }

  /** The number of the row's peer group, from 0. */
  int group(int row) {
    return groups[row];
  }

  int firstPeer(int row) {
    return starts[groups[row]];
  }

  int afterPeers(int row) {
    return starts[groups[row] + 1];
  }

  /** Limits a row index to the range from 0 to the partition's size. */
  int clamp(long row) {
    return (int) Math.max(0, Math.min(size(), row));
  }
}
