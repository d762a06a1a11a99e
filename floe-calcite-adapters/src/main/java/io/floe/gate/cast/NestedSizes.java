package io.floe.gate.cast;

import io.floe.type.Packer;
import io.floe.type.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VarBinaryVector;

/**
 * Checks that the arrays {@code n.a} and {@code n.b} of a Nested column are equally long in each
 * row, since ClickHouse would otherwise refuse the whole batch.
 */
public final class NestedSizes {
  private NestedSizes() {}

  /** Fails each array whose length differs from that of its column's first. */
  public static void check(List<ColumnCast> casts, int rows) {
    Map<String, ColumnCast> firsts = new HashMap<>();
    for (ColumnCast cast : casts) {
      int dot = cast.mapping().name().indexOf('.');
      if (dot > 0
          && cast.mapping().target().type().storage() instanceof Storage.Nested nested
          && nested.shape() == Storage.Shape.ARRAY) {
        ColumnCast first = firsts.putIfAbsent(cast.mapping().name().substring(0, dot), cast);
        if (first == null) {
          continue;
        }
        IntStream.range(0, rows)
            .filter(
                row ->
                    !first.nulls().get(row)
                        && !cast.nulls().get(row)
                        && size(first, row) != size(cast, row))
            .forEach(cast::fail);
      }
    }
  }

  private static int size(ColumnCast cast, int row) {
    return Packer.sizeOfList(((VarBinaryVector) cast.vector()).get(row));
  }
}
