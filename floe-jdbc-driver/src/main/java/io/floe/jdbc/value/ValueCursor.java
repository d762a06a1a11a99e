package io.floe.jdbc.value;

import io.floe.type.Column;
import java.util.Calendar;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** The base of the cursors through which Avatica reads rows of Java values. */
public abstract class ValueCursor implements Cursor {
  private boolean wasNull;

  public abstract List<Column> columns();

  /** Whether there is no row at all. It is asked only while the cursor has not been on one. */
  public abstract boolean isEmpty();

  abstract @Nullable Object value(int column);

  /** As {@link #value}, but a text may come as its bytes. */
  @Nullable Object bytes(int column) {
    return value(column);
  }

  @Override
  public final List<Accessor> createAccessors(
      List<ColumnMetaData> described, Calendar calendar, ArrayImpl.Factory arrays) {
    return IntStream.range(0, described.size())
        .<Accessor>mapToObj(
            index ->
                new ValueAccessor(
                    columns().get(index), () -> noted(value(index)), () -> noted(bytes(index))))
        .toList();
  }

  @Override
  public final boolean wasNull() {
    return wasNull;
  }

  private @Nullable Object noted(@Nullable Object value) {
    wasNull = value == null;
    return value;
  }
}
