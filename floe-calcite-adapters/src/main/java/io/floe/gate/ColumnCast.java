package io.floe.gate;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.Cell;
import io.floe.batch.CellReader;
import io.floe.batch.ColumnType;
import io.floe.batch.TargetVectors;
import io.floe.config.DeclaredType;
import java.util.BitSet;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;

/**
 * One column of a batch, cast to its target's type. A value that failed is NULL in the vector.
 *
 * @param vector borrowed from the input, or owned by the builder that was given
 */
record ColumnCast(FieldVector vector, BitSet failed, BitSet rounded) {
  static ColumnCast of(
      Contract.Feed feed, Batch batch, BatchBuilder owner, BufferAllocator allocator) {
    ColumnType target = feed.target().type();
    // A value that stays text keeps the source's own spelling.
    boolean staysText =
        feed.declared().map(type -> type == DeclaredType.STRING).orElse(target.isBytes());
    FieldVector source = feed.input().map(input -> batch.vectors().get(input.index())).orElse(null);
    if (staysText && target.isBytes() && source instanceof VarBinaryVector) {
      return new ColumnCast(source, new BitSet(), new BitSet());
    }
    FieldVector vector = owner.add(TargetVectors.field(feed.target()).createVector(allocator));
    TargetVectors.Store store = TargetVectors.allocate(target, vector, batch.rows());
    ColumnCast result = new ColumnCast(vector, new BitSet(), new BitSet());
    if (source != null) {
      Cast cast =
          feed.declared()
              .map(type -> Cast.to(type, target).andThen(Cast.to(target)))
              .orElse(Cast.to(target));
      result.fill(
          new CellReader(feed.input().orElseThrow().type(), source),
          staysText,
          cast,
          store,
          batch.rows());
    }
    vector.setValueCount(batch.rows());
    return result;
  }

  BitSet nulls() {
    BitSet nulls = new BitSet();
    if (vector.getNullCount() > 0) {
      for (int row = 0; row < vector.getValueCount(); row++) {
        if (vector.isNull(row)) {
          nulls.set(row);
        }
      }
    }
    return nulls;
  }

  private void fill(
      CellReader reader, boolean raw, Cast cast, TargetVectors.Store store, int rows) {
    Cell cell = new Cell();
    for (int row = 0; row < rows; row++) {
      // A value that its own type cannot express is cast as it stands, and mostly fails.
      if (raw) {
        reader.readRaw(row, cell);
      } else {
        reader.read(row, cell);
      }
      if (cell.form() == Cell.Form.NULL) {
        continue;
      }
      Fit fit = cast.apply(cell);
      if (fit == Fit.FAILED) {
        failed.set(row);
        continue;
      }
      store.put(row, cell);
      if (fit == Fit.ROUNDED) {
        rounded.set(row);
      }
    }
  }
}
