package io.floe.source.odbc;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Shorts;
import io.floe.batch.BufferView;
import io.floe.batch.Cleanup;
import io.floe.batch.ColumnAppender;
import io.floe.batch.Execution;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.FetchFormat;
import io.floe.source.driver.Fetcher;
import io.floe.source.driver.SqlText;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a result's rows, each value whole and in the order of the columns, as every driver can.
 *
 * <p>Short columns may be {@link BoundRows bound}. A value that outgrows its described size then
 * cannot be read again, so the query is run again with none bound. It goes on only if that gives
 * the same rows up to there.
 */
public final class RowFetcher implements Fetcher {
  private final OdbcStatement statement;
  private final short[] types;
  private final Decoder decoder;
  private final Execution execution;
  private final ValueReader whole;

  /** Which columns are read {@link ValueReader#readUnsplit unsplit}. */
  private final BitSet longText = new BitSet();

  private final Cleanup buffers = new Cleanup();
  private @Nullable BoundRows bound;
  private int boundRows;
  private int row;
  private long rowsRead;
  private long digest;
  private boolean started;
  private boolean ended;
  private final Binding binding;

  /** Whether long columns are bound too, and a row that outgrows its buffers is read once more. */
  private boolean rereads;

  private boolean isCut;

  /** Which columns a driver may be trusted to bind. */
  public enum Binding {
    NONE,
    SHORT,
    /** For a driver whose SQLGetData gives a bound column's value from its start. */
    ALL
  }

  /**
   * Turns what a driver gave for a value of varying length into what its vector holds. It may
   * change the buffer.
   */
  @FunctionalInterface
  public interface Decoder {
    void append(int column, BufferView buffer, long start, int length, ColumnAppender target);
  }

  /** Takes each column's C type. */
  public RowFetcher(
      OdbcStatement statement,
      List<Short> types,
      Decoder decoder,
      Binding binding,
      Execution execution) {
    this.statement = statement;
    this.types = Shorts.toArray(types);
    this.decoder = decoder;
    this.binding = binding;
    this.execution = execution;
    this.whole = buffers.own(new ValueReader(statement, execution.allocator()));
  }

  /** For a driver that gives text as UTF-16. */
  public static RowFetcher of(
      OdbcStatement statement, List<FetchFormat> formats, Binding binding, Execution execution) {
    TextDecoder text = new TextDecoder(formats, true);
    return new RowFetcher(statement, text.types(), text, binding, execution);
  }

  @Override
  public int fill(List<ColumnAppender> targets, int mostRows) {
    if (!started) {
      start(mostRows);
    }
    int count = 0;
    long bytes = 0;
    for (; count < mostRows && bytes < execution.batchBytes() && advance(); count++) {
      bytes += copyRow(targets);
      rowsRead++;
    }
    return count;
  }

  @Override
  public void close() {
    buffers.close();
  }

  /** Returns its size. */
  private long copyRow(List<ColumnAppender> targets) {
    long bytes = 0;
    int column = 0;
    for (; bound != null && !isCut && column < bound.columns(); column++) {
      bytes +=
          store(
              column,
              bound.data(),
              bound.start(column, row),
              bound.length(column, row),
              targets.get(column));
    }
    for (; column < types.length; column++) {
      int length = read(column);
      bytes += store(column, BufferView.of(whole.buffer()), 0, length, targets.get(column));
    }
    return bytes;
  }

  private void start(int mostRows) {
    started = true;
    ResultColumns columns = statement.columns();
    // A procedure may first give the counts of its other statements.
    while (columns.count() == 0) {
      if (!statement.nextResult()) {
        throw new FloeException(
            ErrorCode.SOURCE_FAILED, "The source's query gave no result", "Give it a SELECT");
      }
    }
    int[] widths =
        IntStream.range(0, types.length)
            .map(column -> BoundRows.widthOf(columns.briefly(column), types[column]))
            .toArray();
    IntStream.range(0, types.length)
        .filter(column -> widths[column] == 0 && types[column] == Odbc.C_WCHAR)
        .forEach(longText::set);
    if (binding != Binding.NONE && mostRows > 1 && SqlText.onlyReads(statement.sql())) {
      rereads = binding == Binding.ALL && Ints.contains(widths, 0);
      bound =
          BoundRows.of(statement, types, widths, rereads, execution).map(buffers::own).orElse(null);
      if (bound != null && !bound.bind()) {
        unbind();
      }
    }
  }

  private boolean advance() {
    if (ended || ++row < boundRows) {
      return !ended;
    }
    execution.cancellation().check();
    row = 0;
    boundRows = bound == null ? 0 : bound.fetch();
    isCut = boundRows == BoundRows.MISFIT;
    if (isCut && rereads) {
      boundRows = 1;
    } else if (isCut) {
      startOver();
    }
    ended = bound == null ? !statement.fetch() : boundRows == 0;
    // An error of a procedure's later statement shows only when its result is reached.
    while (ended && statement.nextResult()) {
      execution.cancellation().check();
    }
    return !ended;
  }

  private void startOver() {
    statement.closeResult();
    unbind();
    statement.execute(statement.sql());
    long again = 0;
    long rows = 0;
    for (; rows < rowsRead && statement.fetch(); rows++) {
      execution.cancellation().check();
      for (int column = 0; column < types.length; column++) {
        int length = read(column);
        again = mix(again, BufferView.of(whole.buffer()), 0, length);
      }
    }
    if (rows < rowsRead || again != digest) {
      throw new FloeException(
          ErrorCode.SOURCE_FAILED,
          "The ODBC driver gave a value that is longer than it had described, and other rows when the query was run again",
          "Set the connection's fetch_size to 1, which reads each value by itself");
    }
  }

  private void unbind() {
    statement.unbind();
    bound = null;
    boundRows = 0;
  }

  private int read(int column) {
    return longText.get(column)
        ? whole.readUnsplit(column, types[column])
        : whole.read(column, types[column]);
  }

  private long store(int column, BufferView buffer, long start, int length, ColumnAppender target) {
    if (bound != null && !rereads) {
      digest = mix(digest, buffer, start, length);
    }
    if (length == ValueReader.NULL) {
      target.addNull();
    } else if (target.takesBytes()) {
      decoder.append(column, buffer, start, length, target);
      target.endRow();
    } else {
      target.addLong(buffer.getLong(start / Long.BYTES));
    }
    return (long) length + Integer.BYTES;
  }

  /** Adds a value to a hash. Every buffer starts at a multiple of eight bytes, and ends at one. */
  private static long mix(long hash, BufferView buffer, long start, int length) {
    long mixed = mix(hash, length);
    for (int done = 0; done < length; done += Long.BYTES) {
      long word = buffer.getLong((start + done) / Long.BYTES);
      mixed = mix(mixed, word << (Byte.SIZE * Math.max(0, done + Long.BYTES - length)));
    }
    return mixed;
  }

  private static long mix(long hash, long word) {
    return Long.rotateLeft((hash ^ word) * 0x9E3779B97F4A7C15L, 31);
  }
}
