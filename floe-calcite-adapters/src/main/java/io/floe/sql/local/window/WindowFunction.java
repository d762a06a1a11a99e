package io.floe.sql.local.window;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Computes one window function's values for the rows of a partition. Counts and ranks are longs.
 *
 * @param arguments as columns of the rows; a sum's is a long, a decimal or a double
 */
record WindowFunction(RexOver call, List<Integer> arguments, Frame frame) {
  static final Set<SqlKind> KNOWN =
      EnumSet.of(
          SqlKind.ROW_NUMBER,
          SqlKind.RANK,
          SqlKind.DENSE_RANK,
          SqlKind.PERCENT_RANK,
          SqlKind.CUME_DIST,
          SqlKind.NTILE,
          SqlKind.LAG,
          SqlKind.LEAD,
          SqlKind.FIRST_VALUE,
          SqlKind.LAST_VALUE,
          SqlKind.NTH_VALUE,
          SqlKind.COUNT,
          SqlKind.SUM,
          SqlKind.SUM0,
          SqlKind.MIN,
          SqlKind.MAX);

  IntFunction<@Nullable Object> over(Partition rows) {
    return switch (call.getKind()) {
      case ROW_NUMBER -> row -> row + 1L;
      case RANK -> row -> rows.firstPeer(row) + 1L;
      case DENSE_RANK -> row -> rows.group(row) + 1L;
      case PERCENT_RANK -> row -> rows.firstPeer(row) / Math.max(1.0, rows.size() - 1.0);
      case CUME_DIST -> row -> rows.afterPeers(row) / (double) rows.size();
      case NTILE -> row -> tile(row, rows.size(), positive(rows.value(row, arguments.get(0))));
      case LAG, LEAD -> neighbours(rows);
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> members(rows);
      case COUNT -> orElse(0L, totals(rows, onesOf(rows), WindowFunction::add));
      case SUM -> totals(rows, valuesOf(rows), WindowFunction::add);
      case SUM0 -> orElse(0L, totals(rows, valuesOf(rows), WindowFunction::add));
      case MIN -> totals(rows, valuesOf(rows), BinaryOperator.minBy(ValueOrder::compare));
      default -> totals(rows, valuesOf(rows), BinaryOperator.maxBy(ValueOrder::compare));
    };
  }

  private IntFunction<@Nullable Object> valuesOf(Partition rows) {
    return row -> rows.value(row, arguments.get(0));
  }

  /** 1 for each row that COUNT counts. */
  private IntFunction<@Nullable Object> onesOf(Partition rows) {
    return row ->
        arguments.stream().allMatch(column -> rows.value(row, column) != null) ? 1L : null;
  }

  private IntFunction<@Nullable Object> totals(
      Partition rows, IntFunction<@Nullable Object> values, BinaryOperator<Object> operator) {
    RangeAggregator totals =
        new RangeAggregator(
            rows.size(), values, operator, frame.window().getLowerBound().isUnboundedPreceding());
    return row -> totals.of(frame.start(rows, row), frame.end(rows, row));
  }

  private IntFunction<@Nullable Object> neighbours(Partition rows) {
    int[] counted = counted(rows);
    return row -> {
      Object offset = arguments.size() > 1 ? rows.value(row, arguments.get(1)) : (Object) 1;
      if (offset == null) {
        return null;
      }
      long steps =
          call.isA(SqlKind.LAG) ? -((Number) offset).longValue() : ((Number) offset).longValue();
      if (steps == 0) {
        return rows.value(row, arguments.get(0));
      }
      long place =
          steps < 0
              ? placeOf(row, counted) + steps
              : LongMath.saturatedAdd(placeOf(row + 1, counted) - 1L, steps);
      if (place >= 0 && place < counted.length) {
        return rows.value(counted[(int) place], arguments.get(0));
      }
      return arguments.size() > 2 ? rows.value(row, arguments.get(2)) : null;
    };
  }

  private IntFunction<@Nullable Object> members(Partition rows) {
    int[] counted = counted(rows);
    return row -> {
      int first = placeOf(frame.start(rows, row), counted);
      int count = placeOf(frame.end(rows, row), counted) - first;
      long wanted =
          call.isA(SqlKind.NTH_VALUE)
              ? positive(rows.value(row, arguments.get(1)))
              : call.isA(SqlKind.FIRST_VALUE) ? 1 : count;
      return count > 0 && wanted <= count
          ? rows.value(counted[first + (int) wanted - 1], arguments.get(0))
          : null;
    };
  }

  /** The rows that IGNORE NULLS leaves, or all. */
  private int[] counted(Partition rows) {
    return IntStream.range(0, rows.size())
        .filter(row -> !call.ignoreNulls() || rows.value(row, arguments.get(0)) != null)
        .toArray();
  }

  /** How many of the counted rows come before that one. */
  private static int placeOf(int row, int[] counted) {
    int found = Arrays.binarySearch(counted, row);
    return found < 0 ? -found - 1 : found;
  }

  /** The first tiles take one row more. */
  private static long tile(int row, int rows, long tiles) {
    long least = rows / tiles;
    long inLarger = rows % tiles * (least + 1);
    return 1 + (row < inLarger ? row / (least + 1) : rows % tiles + (row - inLarger) / least);
  }

  private long positive(@Nullable Object count) {
    if (count == null || ((Number) count).longValue() < 1) {
      throw new FloeException(
          ErrorCode.EXPRESSION_FAILED,
          call.getKind() + " was given a count below 1",
          "Give it 1 or more");
    }
    return ((Number) count).longValue();
  }

  private static IntFunction<@Nullable Object> orElse(
      Object otherwise, IntFunction<@Nullable Object> values) {
    return row -> requireNonNullElse(values.apply(row), otherwise);
  }

  private static Object add(Object first, Object second) {
    if (first instanceof Long number) {
      return Math.addExact(number, (Long) second);
    }
    return first instanceof BigDecimal number
        ? number.add((BigDecimal) second)
        : (Object) ((Double) first + (Double) second);
  }
}
