package io.floe.sql.bind;

import java.util.List;
import java.util.stream.IntStream;

/**
 * How many rows of each set of parameters were accepted. Rows are read and rejected in their order,
 * on two threads.
 */
public final class ParameterSetCounts {
  private final long[] read;
  private final long[] rejected;
  private int set;
  private long firstOfSet;

  ParameterSetCounts(int sets) {
    this.read = new long[sets];
    this.rejected = new long[sets];
  }

  /** Takes the row's place in the whole load. */
  public synchronized void reject(long index) {
    while (index >= firstOfSet + read[set]) {
      firstOfSet += read[set++];
    }
    rejected[set]++;
  }

  public synchronized List<Long> accepted() {
    return IntStream.range(0, read.length)
        .mapToObj(index -> read[index] - rejected[index])
        .toList();
  }

  synchronized void add(int ofSet, long rows) {
    read[ofSet] += rows;
  }
}
