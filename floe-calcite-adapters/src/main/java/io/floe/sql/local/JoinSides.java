package io.floe.sql.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.floe.batch.Execution;
import io.floe.sql.local.expression.LocalValues;
import io.floe.sql.relation.KeyedJoin;
import io.floe.sql.relation.RowByRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gives a {@link KeyedJoin} the rows of its sides. It reads the smaller one first, and if that has
 * few rows, keeps them and asks the other for their keys alone.
 */
final class JoinSides {
  private static final int MOST_ROWS = 10_000;
  private static final int LEFT = 0;
  private static final int RIGHT = 1;

  private final KeyedJoin join;
  private final Function<RelNode, Supplier<Iterator<@Nullable Object[]>>> compiler;
  private final Execution execution;
  private final Supplier<List<Supplier<Iterator<@Nullable Object[]>>>> sides =
      Suppliers.memoize(this::choose);

  /** The function makes what gives an operator's rows, each time anew. */
  JoinSides(
      KeyedJoin join,
      Function<RelNode, Supplier<Iterator<@Nullable Object[]>>> compiler,
      Execution execution) {
    this.join = join;
    this.compiler = compiler;
    this.execution = execution;
  }

  /** The left side is 0. */
  Iterator<@Nullable Object[]> rows(int side) {
    return sides.get().get(side).get();
  }

  private List<Supplier<Iterator<@Nullable Object[]>>> choose() {
    // The join holds its right side anyway, so that is read first unless only the left is known to
    // be small.
    int first =
        !join.keysInto(RIGHT).isEmpty() && !isSmall(join.getRight()) && isSmall(join.getLeft())
            ? LEFT
            : RIGHT;
    int second = 1 - first;
    Supplier<Iterator<@Nullable Object[]>> whole = compiler.apply(join.getInput(first));
    Iterator<@Nullable Object[]> rows = whole.get();
    List<@Nullable Object[]> kept = new ArrayList<>();
    long bytes = 0;
    while (kept.size() < MOST_ROWS && bytes < execution.batchBytes() && rows.hasNext()) {
      @Nullable Object[] row = requireNonNull(rows.next());
      kept.add(row);
      bytes += MemoryMeter.sizeOfRow(row);
    }
    execution.chargeHeap(first == LEFT ? bytes : 0);
    AtomicBoolean isUnread = new AtomicBoolean(true);
    List<Supplier<Iterator<@Nullable Object[]>>> both =
        rows.hasNext()
            ? List.of(
                () ->
                    isUnread.getAndSet(false)
                        ? Iterators.concat(kept.iterator(), rows)
                        : whole.get(),
                compiler.apply(join.getInput(second)))
            : List.of(kept::iterator, matching(second, kept));
    return first == LEFT ? both : Lists.reverse(both);
  }

  private boolean isSmall(RelNode side) {
    return side instanceof Values
        || RowByRow.of(side)
            .filter(rows -> rows.relation().hasAtMost(MOST_ROWS, execution))
            .isPresent();
  }

  /** At least the rows of that side which match one of the other's. */
  private Supplier<Iterator<@Nullable Object[]>> matching(
      int side, List<@Nullable Object[]> others) {
    RelNode rel = join.getInput(side);
    for (KeyedJoin.Key key : join.keysInto(side)) {
      RelDataType type =
          join.getInput(1 - side).getRowType().getFieldList().get(key.given()).getType();
      List<Object> given =
          others.stream()
              .map(row -> LocalValues.fromLocal(row[key.given()], type))
              .filter(Objects::nonNull)
              .distinct()
              .toList();
      if (given.isEmpty()) {
        return Collections::emptyIterator;
      }
      List<Object> values =
          given.stream().flatMap(value -> asLiteral(value, type).stream()).toList();
      if (values.size() == given.size()) {
        rel = KeyedJoin.narrowed(rel, key.wanted(), values).orElse(rel);
      }
    }
    return compiler.apply(rel);
  }

  /** Absent for a zero date or an infinity, and for a text that a source would not get as it is. */
  private static Optional<Object> asLiteral(Object value, RelDataType type) {
    if (value instanceof String text) {
      return Optional.of(value)
          .filter(any -> SqlTypeUtil.isCharacter(type) && UTF_8.newEncoder().canEncode(text));
    }
    return Optional.of(value instanceof Number ? new BigDecimal(value.toString()) : value);
  }
}
