package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.floe.sql.relation.CalendarKey;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.Scan;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/**
 * Pushes projections, filters, sorts, limits, joins and aggregates into the scans, from the leaves
 * up. Each scan's relation decides what it can take.
 */
final class Pushdown extends RelHomogeneousShuttle {
  private final boolean columnsOnly;

  private Pushdown(boolean columnsOnly) {
    this.columnsOnly = columnsOnly;
  }

  static RelNode ofColumns(RelNode query) {
    return query.accept(new Pushdown(true));
  }

  static RelNode ofAll(RelNode query) {
    return query.accept(new Pushdown(false));
  }

  @Override
  public RelNode visit(RelNode original) {
    RelNode rel = super.visit(original);
    if (rel instanceof Project project) {
      return columns(project);
    }
    if (columnsOnly) {
      // Calcite's trimmer leaves every column under a count that needs none.
      return rel instanceof Aggregate count
              && count.getInput() instanceof Scan scan
              && RelOptUtil.getAllFields(count).isEmpty()
          ? count.copy(count.getTraitSet(), List.of(scan.select(List.of())))
          : rel;
    }
    if (rel instanceof Filter filter) {
      return filter(filter);
    }
    if (rel instanceof Sort sort) {
      return sort(sort);
    }
    if (rel instanceof Join join) {
      return join(join);
    }
    if (rel instanceof Aggregate aggregate) {
      return grouped(aggregate, Map.of()).or(() -> groupedByCalendar(aggregate)).orElse(rel);
    }
    return rel;
  }

  private static Optional<RelNode> grouped(
      Aggregate aggregate, Map<Integer, CalendarKey> calendarKeys) {
    return asScan(aggregate.getInput())
        .flatMap(
            scan ->
                scan.relation()
                    .aggregate(aggregate, calendarKeys)
                    .map(grouped -> scan.replacing(aggregate, grouped)));
  }

  /**
   * The source gives one value of each day or month, and the key is computed from it here, as it
   * would be from any row's.
   */
  private static Optional<RelNode> groupedByCalendar(Aggregate aggregate) {
    if (!(aggregate.getInput() instanceof Project project)) {
      return Optional.empty();
    }
    Map<Integer, CalendarKey> keys = new HashMap<>();
    List<RexNode> inputs = new ArrayList<>(project.getProjects());
    for (int column : aggregate.getGroupSet()) {
      if (aggregate.getAggCallList().stream()
          .noneMatch(call -> call.getArgList().contains(column))) {
        CalendarKey.of(inputs.get(column)).ifPresent(key -> keys.put(column, key));
      }
    }
    keys.forEach((column, key) -> inputs.set(column, key.column()));
    RelNode bare =
        LogicalProject.create(
            project.getInput(), List.of(), inputs, project.getRowType().getFieldNames(), Set.of());
    return grouped((Aggregate) aggregate.copy(aggregate.getTraitSet(), List.of(bare)), keys)
        .map(
            groups -> {
              List<RexNode> outputs =
                  new ArrayList<>(
                      groups.getCluster().getRexBuilder().identityProjects(groups.getRowType()));
              keys.forEach(
                  (column, key) -> {
                    int place = aggregate.getGroupSet().indexOf(column);
                    outputs.set(
                        place,
                        RexUtil.shift(
                            project.getProjects().get(column), place - key.column().getIndex()));
                  });
              return LogicalProject.create(
                  groups, List.of(), outputs, aggregate.getRowType(), Set.of());
            });
  }

  /** An expression is computed in the source only for the sake of an operator above it. */
  private static Optional<Scan> asScan(RelNode rel) {
    if (rel instanceof Project project && !project.getProjects().isEmpty()) {
      return asScan(project.getInput())
          .flatMap(
              scan ->
                  scan.relation()
                      .project(project.getProjects())
                      .map(computed -> scan.replacing(project, computed)));
    }
    return rel instanceof Scan scan ? Optional.of(scan) : Optional.empty();
  }

  private static RelNode columns(Project project) {
    if (!(project.getInput() instanceof Scan scan) || !project.getVariablesSet().isEmpty()) {
      return project;
    }
    List<Integer> passed =
        project.getProjects().stream()
            .filter(RexInputRef.class::isInstance)
            .map(column -> ((RexInputRef) column).getIndex())
            .toList();
    if (!passed.isEmpty() && passed.size() == project.getProjects().size()) {
      return scan.replacing(project, scan.relation().select(passed));
    }
    List<Integer> used = RelOptUtil.InputFinder.bits(project.getProjects(), null).asList();
    List<RexNode> moved =
        RexUtil.apply(
            Mappings.target(used, scan.getRowType().getFieldCount()), project.getProjects());
    return project.copy(project.getTraitSet(), scan.select(used), moved, project.getRowType());
  }

  /** Pushes each part of a conjunction that the relation takes, and keeps the rest local. */
  private static RelNode filter(Filter filter) {
    Optional<Scan> input = asScan(filter.getInput());
    if (input.isEmpty()) {
      return filter;
    }
    RexBuilder builder = filter.getCluster().getRexBuilder();
    List<RexNode> local = new ArrayList<>();
    Relation relation = input.get().relation();
    for (RexNode part :
        RelOptUtil.conjunctions(RexUtil.expandSearch(builder, null, filter.getCondition()))) {
      Optional<Relation> narrowed = relation.where(part);
      if (narrowed.isEmpty()) {
        local.add(part);
        narrowed = relation.candidates(part);
      }
      relation = narrowed.orElse(relation);
    }
    Scan pushed = input.get().replacing(filter, relation);
    return local.isEmpty()
        ? pushed
        : filter.copy(filter.getTraitSet(), pushed, RexUtil.composeConjunction(builder, local));
  }

  private static RelNode sort(Sort sort) {
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    if (sort.getInput() instanceof Project project
        && !project.containsOver()
        && keys.stream()
            .allMatch(
                key -> project.getProjects().get(key.getFieldIndex()) instanceof RexInputRef)) {
      // Below the expressions, which are then computed for fewer rows.
      List<RelFieldCollation> moved = new ArrayList<>();
      for (RelFieldCollation key : keys) {
        RexInputRef column = (RexInputRef) project.getProjects().get(key.getFieldIndex());
        moved.add(key.withFieldIndex(column.getIndex()));
      }
      RelCollation below = RelCollations.of(moved);
      return project.copy(
          project.getTraitSet(),
          List.of(sort(LogicalSort.create(project.getInput(), below, sort.offset, sort.fetch))));
    }
    if (keys.isEmpty() && sort.fetch != null && !(sort.getInput() instanceof Scan)) {
      return sort.copy(sort.getTraitSet(), List.of(withLimitedInputs(sort)));
    }
    return asScan(sort.getInput())
        .flatMap(
            scan ->
                (keys.isEmpty() ? Optional.of(scan.relation()) : scan.relation().order(keys))
                    .map(ordered -> limit(sort, scan, ordered)))
        .orElse(sort);
  }

  /**
   * No more rows are needed of any branch of a UNION ALL, nor of the side that a LEFT JOIN keeps.
   */
  private static RelNode withLimitedInputs(Sort limit) {
    RelNode rel = limit.getInput();
    int limited =
        rel instanceof Union union && union.all
            ? union.getInputs().size()
            : rel instanceof Join join && join.getJoinType() == JoinRelType.LEFT ? 1 : 0;
    RexNode rows =
        rel.getCluster().getRexBuilder().makeExactLiteral(BigDecimal.valueOf(rowsRead(limit)));
    List<RelNode> inputs = new ArrayList<>(rel.getInputs());
    for (int input = 0; input < limited; input++) {
      inputs.set(
          input, sort(LogicalSort.create(inputs.get(input), RelCollations.EMPTY, null, rows)));
    }
    return limited == 0 ? rel : rel.copy(rel.getTraitSet(), inputs);
  }

  /** The rows of an offset are read, and passed over here. */
  private static RelNode limit(Sort sort, Scan scan, Relation ordered) {
    Optional<Relation> limited =
        sort.fetch == null ? Optional.of(ordered) : ordered.limit(rowsRead(sort));
    Scan pushed = scan.replacing(sort, limited.orElse(ordered));
    return sort.offset == null && limited.isPresent()
        ? pushed
        : LogicalSort.create(pushed, RelCollations.EMPTY, sort.offset, sort.fetch);
  }

  /** An inner join's condition may be split: what a source cannot test becomes a filter above. */
  private static RelNode join(Join join) {
    Optional<Scan> left = asScan(join.getLeft());
    Optional<Scan> right = asScan(join.getRight());
    if (left.isEmpty() || right.isEmpty()) {
      return join;
    }
    Function<RexNode, Optional<Scan>> on =
        condition ->
            left.get()
                .relation()
                .join(join.getJoinType(), right.get().relation(), condition)
                .map(joined -> left.get().replacing(join, joined));
    Optional<Scan> whole = on.apply(join.getCondition());
    if (whole.isPresent()) {
      return whole.get();
    }
    List<RexNode> parts =
        join.getJoinType() == JoinRelType.INNER
            ? RelOptUtil.conjunctions(join.getCondition())
            : List.of();
    for (RexNode key : parts) {
      Optional<Scan> joined = on.apply(key);
      if (joined.isPresent()) {
        List<RexNode> others = parts.stream().filter(part -> !part.equals(key)).toList();
        return filter(
            LogicalFilter.create(
                joined.get(),
                RexUtil.composeConjunction(join.getCluster().getRexBuilder(), others)));
      }
    }
    return join;
  }

  private static long rowsRead(Sort limit) {
    return LongMath.saturatedAdd(count(limit.fetch), count(limit.offset));
  }

  private static long count(@Nullable RexNode literal) {
    return literal == null
        ? 0
        : requireNonNull(((RexLiteral) literal).getValueAs(BigDecimal.class))
            .min(BigDecimal.valueOf(Long.MAX_VALUE))
            .longValue();
  }
}
