package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.floe.sql.catalog.Relation;
import io.floe.sql.catalog.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/** The rules that move work into a {@link Scan}. Its relation decides what it can take. */
final class Pushdown {
  static final RelOptRule FILTER =
      new Rewrite<>("PushFilter", Filter.class, Scan.class, Pushdown::filter);
  static final RelOptRule COLUMNS =
      new Rewrite<>("PushColumns", Project.class, Scan.class, Pushdown::columns);
  static final RelOptRule LIMIT =
      new Rewrite<>("PushLimit", Sort.class, Scan.class, Pushdown::limit);
  static final RelOptRule LIMIT_UNDER_PROJECT =
      new Rewrite<>("LimitUnderProject", Sort.class, Project.class, Pushdown::limitUnderProject);

  private Pushdown() {}

  /** Pushes each part of a conjunction that the relation takes, and keeps the rest local. */
  private static Optional<RelNode> filter(Filter filter, Scan scan) {
    RexBuilder builder = filter.getCluster().getRexBuilder();
    List<RexNode> parts =
        RelOptUtil.conjunctions(RexUtil.expandSearch(builder, null, filter.getCondition()));
    List<RexNode> local = new ArrayList<>();
    Relation relation = scan.relation();
    for (RexNode part : parts) {
      Optional<Relation> narrowed = relation.where(part);
      if (narrowed.isEmpty()) {
        local.add(part);
      }
      relation = narrowed.orElse(relation);
    }
    if (local.size() == parts.size()) {
      return Optional.empty();
    }
    Scan pushed = scan.with(relation);
    return Optional.of(
        local.isEmpty()
            ? pushed
            : filter.copy(
                filter.getTraitSet(), pushed, RexUtil.composeConjunction(builder, local)));
  }

  private static Optional<RelNode> columns(Project project, Scan scan) {
    ImmutableBitSet used = RelOptUtil.InputFinder.bits(project.getProjects(), null);
    int width = scan.getRowType().getFieldCount();
    Relation narrowed = scan.relation().select(used.asList());
    if (narrowed.columns().equals(scan.relation().columns())
        || !project.getVariablesSet().isEmpty()) {
      return Optional.empty();
    }
    List<RexNode> moved =
        RexUtil.apply(Mappings.target(used.asList(), width), project.getProjects());
    return Optional.of(
        project.copy(project.getTraitSet(), scan.with(narrowed), moved, project.getRowType()));
  }

  private static Optional<RelNode> limit(Sort sort, Scan scan) {
    if (!isPlainLimit(sort)) {
      return Optional.empty();
    }
    long rows = LongMath.saturatedAdd(count(sort.fetch), count(sort.offset));
    return scan.relation()
        .limit(rows)
        .map(scan::with)
        .map(
            limited ->
                sort.offset == null
                    ? limited
                    : sort.copy(sort.getTraitSet(), limited, sort.getCollation()));
  }

  private static Optional<RelNode> limitUnderProject(Sort sort, Project project) {
    if (!isPlainLimit(sort) || project.containsOver()) {
      return Optional.empty();
    }
    RelNode limited = sort.copy(sort.getTraitSet(), project.getInput(), sort.getCollation());
    return Optional.of(project.copy(project.getTraitSet(), List.of(limited)));
  }

  private static boolean isPlainLimit(Sort sort) {
    return sort.fetch != null && sort.getCollation().getFieldCollations().isEmpty();
  }

  private static long count(@Nullable RexNode literal) {
    return literal == null ? 0 : requireNonNull(((RexLiteral) literal).getValueAs(Long.class));
  }
}
