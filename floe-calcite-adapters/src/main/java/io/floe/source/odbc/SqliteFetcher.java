package io.floe.source.odbc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.batch.BatchBuilder;
import io.floe.batch.Execution;
import io.floe.batch.NumberText;
import java.nio.charset.Charset;
import java.util.HexFormat;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.VarBinaryVector;

/**
 * Reads SQLite a row at a time, as its driver cannot recover a long value inside a block.
 *
 * <p>Any column may hold any kind of value, and the driver's conversions change them silently: it
 * rounds a REAL to 15 digits and cuts text at a NUL. So each value is selected in a lossless form,
 * behind one letter that says which.
 */
final class SqliteFetcher implements Fetcher {

  private final OdbcStatement statement;
  private final int columns;
  private final Charset encoding;
  private final Execution execution;
  private final WholeValues whole;
  private boolean ended;

  SqliteFetcher(OdbcStatement statement, int columns, Charset encoding, Execution execution) {
    this.statement = statement;
    this.columns = columns;
    this.encoding = encoding;
    this.execution = execution;
    this.whole = new WholeValues(statement, execution.allocator());
  }

  /** The form in which this class reads an expression. */
  static String tagged(String expression) {
    // Not quote(), whose 15 digits are now and then one bit off.
    return tagged(expression, "printf('%!.20e', " + expression + ")");
  }

  /** For a decimal column: a REAL is read as the digits from which SQLite made it. */
  static String taggedDecimal(String expression) {
    return tagged(expression, "quote(" + expression + ")");
  }

  private static String tagged(String expression, String real) {
    return """
        CASE typeof(%1$s) WHEN 'text' THEN CAST('t' || %1$s AS BLOB) WHEN 'integer' THEN 'i' || %1$s \
        WHEN 'real' THEN 'r' || %2$s WHEN 'blob' THEN 'b' || hex(%1$s) END\
        """
        .formatted(expression, real);
  }

  @Override
  public int fill(BatchBuilder batch, int mostRows) {
    int count = 0;
    long bytes = 0;
    while (count < mostRows && bytes < execution.batchBytes() && fetch()) {
      for (int column = 0; column < columns; column++) {
        int length = whole.read(column, Odbc.C_BINARY);
        if (length != WholeValues.NULL) {
          store(whole.buffer(), length, (VarBinaryVector) batch.vector(column), count);
        }
        bytes += length + Integer.BYTES;
      }
      count++;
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

  private void store(ArrowBuf value, int length, VarBinaryVector vector, int row) {
    byte tag = value.getByte(0);
    if (tag == 'i' || (tag == 't' && encoding.equals(UTF_8))) {
      vector.setSafe(row, 1, 1, length, value);
      return;
    }
    byte[] bytes = new byte[length];
    value.getBytes(0, bytes);
    vector.setSafe(
        row,
        switch (tag) {
          case 'r' ->
              NumberText.shortest(
                      Double.parseDouble(
                          new String(bytes, 1, length - 1, US_ASCII).replace("Inf", "Infinity")))
                  .getBytes(US_ASCII);
          case 'b' -> HexFormat.of().parseHex(new String(bytes, 1, length - 1, US_ASCII));
          default -> new String(bytes, encoding).substring(1).getBytes(UTF_8);
        });
  }
}
