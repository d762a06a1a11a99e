package io.floe.source.odbc;

import com.google.common.collect.Lists;
import com.google.common.primitives.Shorts;
import io.floe.batch.BufferView;
import io.floe.batch.ColumnAppender;
import io.floe.batch.Execution;
import io.floe.source.FetchFormat;
import io.floe.source.driver.Fetcher;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;

/**
 * Reads a row at a time, and each value whole and in the order of the columns, as every driver can.
 */
public final class RowFetcher implements Fetcher {
  private final OdbcStatement statement;
  private final short[] types;
  private final Decoder decoder;
  private final Execution execution;
  private final ValueReader whole;
  private boolean ended;

  /**
   * Turns what a driver gave for a value of varying length into what its vector holds. It may
   * change the buffer.
   */
  @FunctionalInterface
  public interface Decoder {
    void append(int column, ArrowBuf value, int length, ColumnAppender target);
  }

  /** Takes each column's C type. */
  public RowFetcher(
      OdbcStatement statement, List<Short> types, Decoder decoder, Execution execution) {
    this.statement = statement;
    this.types = Shorts.toArray(types);
    this.decoder = decoder;
    this.execution = execution;
    this.whole = new ValueReader(statement, execution.allocator());
  }

  public static RowFetcher of(
      OdbcStatement statement, List<FetchFormat> formats, Execution execution) {
    WideText text = new WideText();
    return new RowFetcher(
        statement,
        Lists.transform(formats, Odbc::typeOf),
        (column, value, length, target) -> {
          if (formats.get(column) == FetchFormat.LOCAL_NUMBER) {
            commaToPoint(value, length);
          }
          if (Odbc.typeOf(formats.get(column)) == Odbc.C_WCHAR) {
            text.append(BufferView.of(value), 0, length, target);
          } else {
            target.append(BufferView.of(value), 0, length);
          }
        },
        execution);
  }

  @Override
  public int fill(List<ColumnAppender> targets, int mostRows) {
    int count = 0;
    long bytes = 0;
    for (; count < mostRows && bytes < execution.batchBytes() && fetch(); count++) {
      for (int column = 0; column < types.length; column++) {
        int length = whole.read(column, types[column]);
        store(column, length, targets.get(column));
        bytes += length + Integer.BYTES;
      }
    }
    return count;
  }

  @Override
  public void close() {
    whole.close();
  }

  private boolean fetch() {
    execution.cancellation().check();
    ended = ended || !statement.fetch();
    return !ended;
  }

  private void store(int column, int length, ColumnAppender target) {
    if (length == ValueReader.NULL) {
      target.addNull();
    } else if (target.takesBytes()) {
      decoder.append(column, whole.buffer(), length, target);
      target.endRow();
    } else {
      target.addLong(whole.buffer().getLong(0));
    }
  }

  /** A driver may write a number's point in the process's locale. None groups its digits. */
  private static void commaToPoint(ArrowBuf utf16, int length) {
    for (int at = 0; at < length; at += Character.BYTES) {
      if (utf16.getChar(at) == ',') {
        utf16.setShort(at, '.');
      }
    }
  }
}
