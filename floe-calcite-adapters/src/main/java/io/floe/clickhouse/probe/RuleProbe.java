package io.floe.clickhouse.probe;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import io.floe.batch.Batch;
import io.floe.batch.Execution;
import io.floe.batch.TargetCells;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Cell;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Asks ClickHouse which rows of a batch break a target's own rules. The rows go as external data,
 * so nothing is written.
 */
public final class RuleProbe {
  private final WriteRequest request;
  private final TargetTable table;
  private final Execution execution;
  private final List<TableRule> enforced;

  /** Whether a rule that reads no fed column is broken, which is so for every row or for none. */
  private final Map<TableRule, Boolean> constants = new HashMap<>();

  public RuleProbe(WriteRequest request, Execution execution) {
    this.request = request;
    this.table = request.target();
    this.execution = execution;
    this.enforced = TableRule.enforcedBy(table, request.columnNames());
  }

  /** Whether the table has a rule for which ClickHouse would refuse a whole batch. */
  public boolean hasEnforcedRules() {
    return !enforced.isEmpty();
  }

  public boolean hasFlag() {
    return table.engine().flag().isPresent();
  }

  /** The rows that break each such rule. */
  public Map<TableRule, BitSet> breakingEnforced(Batch batch) {
    Map<TableRule, BitSet> found = new LinkedHashMap<>();
    // One question for them all is enough for a clean batch.
    String all = enforced.stream().map(rule -> "(" + rule.holds() + ")").collect(joining(" AND "));
    if (enforced.size() == 1 || (enforced.size() > 1 && !isClean(all, batch))) {
      enforced.forEach(rule -> found.put(rule, breaking(rule, batch)));
    }
    return Maps.filterValues(found, rows -> !rows.isEmpty());
  }

  /**
   * The rows with a bad sign or deleted flag. ClickHouse checks those only if it may merge a
   * batch's rows, which a load turns off.
   */
  public Map<TableRule, BitSet> breakingFlag(Batch batch) {
    Optional<TableEngine.Flag> flag = table.engine().flag();
    if (flag.isEmpty()) {
      return Map.of();
    }
    TableRule rule = TableRule.of(flag.get(), table.engine());
    int position = request.columnNames().indexOf(flag.get().column());
    if (position < 0) {
      return Map.of(rule, breaking(rule, batch));
    }
    TargetCells values =
        new TargetCells(request.columns().get(position).type(), batch.vectors().get(position));
    Cell cell = new Cell();
    BitSet rows = new BitSet();
    for (int row = 0; row < batch.rows(); row++) {
      values.read(row, cell);
      if (!flag.get().allowed().contains(cell.number())) {
        rows.set(row);
      }
    }
    return Map.of(rule, rows);
  }

  private boolean isClean(String holds, Batch batch) {
    return unlessRefused(
        () ->
            new RowQuery(request, holds, execution)
                .failing(batch, allRows(batch))
                .filter(BitSet::isEmpty)
                .isPresent(),
        false);
  }

  /** A rule that the server will not compute outside its table is left to the insert itself. */
  private static <T> T unlessRefused(Supplier<T> question, T otherwise) {
    try {
      return question.get();
    } catch (FloeException e) {
      if (e.code() != ErrorCode.CLICKHOUSE_FAILED) {
        throw e;
      }
      return otherwise;
    }
  }

  private BitSet breaking(TableRule rule, Batch batch) {
    return unlessRefused(() -> search(rule, batch), new BitSet());
  }

  private BitSet search(TableRule rule, Batch batch) {
    RowQuery query = new RowQuery(request, rule.holds(), execution);
    if (query.readsNoRow()) {
      return constants.computeIfAbsent(
              rule,
              any ->
                  query.failing(batch, only(List.of(0))).map(rows -> !rows.isEmpty()).orElse(false))
          ? allRows(batch)
          : new BitSet();
    }
    return query
        .failing(batch, allRows(batch))
        .orElseGet(
            () -> {
              // What fails with no rows at all is no fault of theirs.
              if (query.failing(batch, new BitSet()).isEmpty()) {
                return new BitSet();
              }
              ListMultimap<Integer, Integer> alike = query.rowsByFirstEqual(batch);
              BitSet found = new BitSet();
              bisect(query, batch, List.copyOf(alike.keySet())).stream()
                  .forEach(first -> alike.get(first).forEach(found::set));
              return found;
            });
  }

  /**
   * An expression that throws does not tell for which row, so the rows are halved until it is one.
   */
  private static BitSet bisect(RowQuery query, Batch batch, List<Integer> rows) {
    return query
        .failing(batch, only(rows))
        .orElseGet(
            () -> {
              if (rows.size() == 1) {
                return only(rows);
              }
              BitSet found = bisect(query, batch, rows.subList(0, rows.size() / 2));
              found.or(bisect(query, batch, rows.subList(rows.size() / 2, rows.size())));
              return found;
            });
  }

  private static BitSet allRows(Batch batch) {
    BitSet all = new BitSet();
    all.set(0, batch.rows());
    return all;
  }

  private static BitSet only(List<Integer> rows) {
    BitSet some = new BitSet();
    rows.forEach(some::set);
    return some;
  }
}
