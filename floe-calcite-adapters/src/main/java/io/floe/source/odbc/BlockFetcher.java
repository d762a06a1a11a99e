package io.floe.source.odbc;

import io.floe.batch.BatchBuilder;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.source.Wire;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.VarBinaryVector;

/**
 * A column-wise block cursor, for drivers whose SQLSetPos and SQLGetData are right inside a block.
 *
 * <p>Blocks start small and grow while rows prove short, since the driver holds a whole block in
 * memory that no budget sees.
 */
final class BlockFetcher implements Fetcher {
  /** The driver's own cache, of which every block is a multiple. */
  static final int LEAST_ROWS = 16;

  private static final int MOST_ROWS = 8192;
  private static final short ROW_SUCCESS = 0;
  private static final short ROW_SUCCESS_WITH_INFO = 6;

  private final OdbcStatement statement;
  private final Execution execution;
  private final Cleanup buffers;
  private final List<BoundColumn> columns = new ArrayList<>();
  private final ArrowBuf fetched;
  private final ArrowBuf statuses;
  private final WholeValues whole;
  private final WideText text = new WideText();
  private int rows;
  private int position;
  private long blockBytes;
  private boolean ended;

  BlockFetcher(OdbcStatement statement, List<Wire> wires, Execution execution) {
    this.statement = statement;
    this.execution = execution;
    try (Cleanup opening = new Cleanup()) {
      BufferAllocator allocator = execution.allocator();
      fetched = opening.own(allocator.buffer(Long.BYTES));
      statuses = opening.own(allocator.buffer(2L * MOST_ROWS));
      whole = opening.own(new WholeValues(statement, allocator));
      wires.forEach(
          wire -> columns.add(opening.own(new BoundColumn(columns.size(), wire, allocator))));
      buffers = opening.handOver();
    }
  }

  @Override
  public int fill(BatchBuilder batch, int mostRows) {
    int count = 0;
    long bytes = 0;
    while (count < mostRows
        && bytes < execution.batchBytes()
        && (position < rows || fetchBlock())) {
      int taken = 0;
      for (;
          position + taken < rows && count + taken < mostRows && bytes < execution.batchBytes();
          taken++) {
        long size = sizeOf(position + taken);
        bytes += size;
        blockBytes += size;
      }
      copy(taken, batch, count);
      position += taken;
      count += taken;
    }
    return count;
  }

  @Override
  public void close() {
    buffers.close();
  }

  private boolean fetchBlock() {
    if (ended) {
      return false;
    }
    execution.cancellation().check();
    int size = nextBlockRows();
    columns.forEach(column -> column.bind(statement, size));
    statement.setBlock(size, fetched, statuses);
    ended = !statement.fetch();
    rows = ended ? 0 : (int) fetched.getLong(0);
    position = 0;
    blockBytes = 0;
    for (int row = 0; row < rows; row++) {
      short status = statuses.getShort(2L * row);
      if (status != ROW_SUCCESS && status != ROW_SUCCESS_WITH_INFO) {
        throw statement.failure("SQLFetch");
      }
    }
    return !ended;
  }

  private int nextBlockRows() {
    long bound = columns.stream().mapToLong(BoundColumn::nextRowBytes).sum();
    long rowBytes = Math.max(bound, rows == 0 ? 0 : blockBytes / rows);
    long affordable =
        Math.min(execution.batchBytes() / 2 / rowBytes, Math.min(8L * rows, MOST_ROWS));
    return (int) Math.max(1, affordable / LEAST_ROWS) * LEAST_ROWS;
  }

  private long sizeOf(int row) {
    long size = 0;
    for (int column = 0; column < columns.size(); column++) {
      size += columns.get(column).sizeOf(row);
    }
    return size;
  }

  private void copy(int count, BatchBuilder batch, int to) {
    for (int column = 0; column < columns.size(); column++) {
      if (batch.vector(column) instanceof VarBinaryVector bytes) {
        columns
            .get(column)
            .copyBytes(
                position, count, new BytesAppender(bytes, to, count), text, statement, whole);
      } else {
        columns
            .get(column)
            .copyFixed(position, count, (BaseFixedWidthVector) batch.vector(column), to);
      }
    }
  }
}
