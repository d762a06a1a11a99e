package io.floe.source.odbc;

import io.floe.batch.Cleanup;
import io.floe.batch.ColumnAppender;
import io.floe.batch.Execution;
import io.floe.source.FetchFormat;
import io.floe.source.driver.Fetcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * Reads a cursor of the server in column-wise blocks, each the result of a statement of its own. It
 * needs a driver whose SQLSetPos and SQLGetData are right inside a block.
 *
 * <p>Blocks start small and grow while rows prove short, since the driver holds a whole block in
 * memory that no budget sees.
 */
public final class BlockFetcher implements Fetcher {
  public static final int FIRST_ROWS = 16;

  private static final int MOST_ROWS = 8192;
  private static final short ROW_SUCCESS = 0;
  private static final short ROW_SUCCESS_WITH_INFO = 6;

  private final OdbcStatement statement;
  private final IntFunction<String> nextBlock;
  private final Execution execution;
  private final Cleanup buffers;
  private final List<BoundColumn> columns = new ArrayList<>();
  private final ArrowBuf fetched;
  private final ArrowBuf statuses;
  private final ValueReader whole;
  private final TextDecoder text;
  private int rows;
  private int position;
  private long blockBytes;
  private boolean ended;

  /**
   * The statement's result is the first block, of {@link #FIRST_ROWS}.
   *
   * @param nextBlock gives the statement for that many more rows
   */
  public BlockFetcher(
      OdbcStatement statement,
      IntFunction<String> nextBlock,
      List<FetchFormat> formats,
      Execution execution) {
    this.nextBlock = nextBlock;
    this.text = new TextDecoder(formats, true);
    this.statement = statement;
    this.execution = execution;
    try (Cleanup opening = new Cleanup()) {
      BufferAllocator allocator = execution.allocator();
      fetched = opening.own(allocator.buffer(Long.BYTES));
      statuses = opening.own(allocator.buffer(2L * MOST_ROWS));
      whole = opening.own(new ValueReader(statement, allocator));
      formats.forEach(
          format -> columns.add(opening.own(new BoundColumn(columns.size(), format, allocator))));
      buffers = opening.handOver();
    }
  }

  @Override
  public int fill(List<ColumnAppender> targets, int mostRows) {
    int count = 0;
    long bytes = 0;
    while (count < mostRows
        && bytes < execution.batchBytes()
        && (position < rows || fetchBlock())) {
      int taken = Math.min(rows - position, mostRows - count);
      long size = sizeOf(taken);
      // A block may hold long values, whose rows must end the batch.
      while (taken > 1 && size > execution.batchBytes() / 2) {
        taken /= 2;
        size = sizeOf(taken);
      }
      for (int column = 0; column < columns.size(); column++) {
        columns.get(column).copy(position, taken, targets.get(column), text, statement, whole);
      }
      bytes += size;
      blockBytes += size;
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
    int size = rows == 0 ? FIRST_ROWS : nextBlockRows();
    if (rows > 0) {
      statement.closeResult();
      statement.execute(nextBlock.apply(size));
    }
    columns.forEach(column -> column.bind(statement, size));
    if (!statement.setBlock(size, fetched, statuses)) {
      throw statement.failure("SQLSetStmtAttr");
    }
    short result = statement.tryFetch();
    // It warns of the values that were cut, which are then read whole.
    rows =
        statement.acceptFetch(result == Odbc.SUCCESS_WITH_INFO ? Odbc.SUCCESS : result)
            ? (int) fetched.getLong(0)
            : 0;
    ended = rows < size;
    position = 0;
    blockBytes = 0;
    for (int row = 0; row < rows; row++) {
      short status = statuses.getShort(2L * row);
      if (status != ROW_SUCCESS && status != ROW_SUCCESS_WITH_INFO) {
        throw statement.failure("SQLFetch");
      }
    }
    return rows > 0;
  }

  private int nextBlockRows() {
    long bound = columns.stream().mapToLong(BoundColumn::nextRowBytes).sum();
    long rowBytes = Math.max(bound, blockBytes / rows);
    long affordable =
        Math.min(execution.batchBytes() / 2 / rowBytes, Math.min(8L * rows, MOST_ROWS));
    return (int) Math.max(1, affordable);
  }

  /** Of that many rows from the position on. */
  private long sizeOf(int count) {
    return columns.stream().mapToLong(column -> column.sizeOf(position, count)).sum();
  }
}
