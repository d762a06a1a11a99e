package io.floe.source.odbc;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Carrier;
import io.floe.batch.Cleanup;
import io.floe.batch.ColumnAppender;
import io.floe.batch.Span;
import io.floe.source.SourceQuery;
import io.floe.source.Wire;
import io.floe.source.pgbinary.BinaryRows;
import io.floe.source.pgbinary.Fields;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL query whose numbers, dates and timestamps travel as one binary record for each row.
 * psqlODBC's cost is per value, and its conversions turn infinity into today and NaN into 0. Texts
 * stay apart, since a record is sent in hex.
 */
record PackedQuery(SourceQuery whole) {
  /** A record starts with its count of fields, and a field with its type. */
  private static final int TAG_BYTES = 4;

  /** Takes the way to run a query as it is. */
  BatchStream read(Function<SourceQuery, BatchStream> reader, BufferAllocator allocator) {
    Fields fields = new Fields(whole);
    List<Integer> packed = positions(true);
    List<String> selected = new ArrayList<>(Lists.transform(positions(false), fields::at));
    List<Wire> wires = new ArrayList<>(Lists.transform(positions(false), whole.wires()::get));
    if (!packed.isEmpty()) {
      // As text, since psqlODBC is slow to read hex.
      selected.add(
          packed.stream()
              .map(fields::at)
              .collect(
                  joining(", ", "pg_catalog.encode(pg_catalog.record_send(ROW(", ")), 'hex')")));
      wires.add(Wire.ASCII);
    }
    BatchStream rows = reader.apply(whole.as(fields.select(selected), wires));
    return packed.isEmpty() ? rows : new Unpacked(rows, packed, allocator);
  }

  private List<Integer> positions(boolean packed) {
    List<Carrier> carriers = Wire.carriers(whole.wires());
    return IntStream.range(0, carriers.size())
        .filter(position -> (carriers.get(position) != Carrier.BYTES) == packed)
        .boxed()
        .toList();
  }

  /** In place. */
  private static void unhex(byte[] text, int bytes) {
    for (int at = 0; at < bytes; at++) {
      text[at] = (byte) (digit(text[2 * at]) << 4 | digit(text[2 * at + 1]));
    }
  }

  /** Only a letter has the seventh bit. */
  private static int digit(byte character) {
    return (character & 0xF) + 9 * (character >> 6);
  }

  /** Puts the record's fields back among the texts. */
  private final class Unpacked implements BatchStream {
    private final Cleanup resources = new Cleanup();
    private final BatchStream input;
    private final List<Carrier> carriers = Wire.carriers(whole.wires());
    private final BinaryRows records;
    private final List<ColumnAppender> fields;
    private byte[] piece = new byte[128 << 10];

    Unpacked(BatchStream input, List<Integer> packed, BufferAllocator allocator) {
      this.input = resources.own(input);
      this.records = new BinaryRows(Lists.transform(packed, whole.columns()::get), TAG_BYTES);
      this.fields =
          packed.stream()
              .map(position -> resources.own(new ColumnAppender(carriers.get(position), allocator)))
              .toList();
    }

    @Override
    public @Nullable Batch next() {
      try (Batch batch = input.next();
          BatchBuilder columns = new BatchBuilder()) {
        if (batch == null) {
          return null;
        }
        decode(batch.vectors().get(batch.vectors().size() - 1));
        Iterator<FieldVector> texts = batch.vectors().iterator();
        Iterator<ColumnAppender> decoded = fields.iterator();
        for (Carrier carrier : carriers) {
          if (carrier == Carrier.BYTES) {
            columns.addShared(texts.next());
          } else {
            columns.add(decoded.next().finish());
          }
        }
        return columns.finish(batch.rows());
      }
    }

    @Override
    public void close() {
      resources.close();
    }

    private void decode(FieldVector vector) {
      Span offsets = Span.of(vector.getOffsetBuffer());
      for (int row = 0; row < vector.getValueCount(); ) {
        int start = offsets.getInt(row);
        piece = Bytes.ensureCapacity(piece, offsets.getInt(row + 1L) - start, 0);
        for (;
            row < vector.getValueCount()
                && offsets.getInt(row + 1L) - start <= piece.length
                && !records.isFull();
            row++) {
          records.add(piece, (offsets.getInt(row) - start) / 2 + TAG_BYTES);
        }
        Span.of(vector.getDataBuffer()).copyTo(start, piece, 0, offsets.getInt(row) - start);
        unhex(piece, (offsets.getInt(row) - start) / 2);
        records.drainTo(fields);
      }
    }
  }
}
