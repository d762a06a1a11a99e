package io.floe.sql.relation;

import io.floe.source.RowWindow;
import io.floe.sql.type.Constants;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * A local join in which a small side's keys can go into the other side's source, which then gives
 * only the rows that may match.
 */
public final class KeyedJoin extends Join {
  private KeyedJoin(Join like, RexNode condition, RelNode left, RelNode right, JoinRelType type) {
    super(like.getCluster(), like.getTraitSet(), List.of(), left, right, condition, Set.of(), type);
  }

  /** An equality of one column of the small side, and one of the other. */
  public record Key(int given, int wanted) {}

  /** Marks each join that can be one. */
  public static RelNode markIn(RelNode query) {
    return query.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode other) {
            RelNode rel = super.visit(other);
            if (rel instanceof Join join && isSameEachTime(join)) {
              KeyedJoin keyed =
                  new KeyedJoin(
                      join,
                      join.getCondition(),
                      join.getLeft(),
                      join.getRight(),
                      join.getJoinType());
              return keyed.keysInto(0).isEmpty() && keyed.keysInto(1).isEmpty() ? join : keyed;
            }
            return rel;
          }
        });
  }

  /**
   * Those that the source of that side can filter on, where 0 is the left. None if the join keeps
   * that side's rows that have no match.
   */
  public List<Key> keysInto(int side) {
    if (side == 0
        ? joinType.generatesNullsOnRight() || joinType == JoinRelType.ANTI
        : joinType.generatesNullsOnLeft()) {
      return List.of();
    }
    int width = left.getRowType().getFieldCount();
    List<Key> keys = new ArrayList<>();
    for (RexNode part : RelOptUtil.conjunctions(condition)) {
      if (part instanceof RexCall equality
          && part.isA(SqlKind.EQUALS)
          && Constants.bare(equality.getOperands().get(0)) instanceof RexInputRef first
          && Constants.bare(equality.getOperands().get(1)) instanceof RexInputRef second
          && (first.getIndex() < width) != (second.getIndex() < width)) {
        int ofLeft = Math.min(first.getIndex(), second.getIndex());
        int ofRight = Math.max(first.getIndex(), second.getIndex()) - width;
        Key key = side == 0 ? new Key(ofRight, ofLeft) : new Key(ofLeft, ofRight);
        sampleOf(first.getType())
            .filter(sample -> sampleOf(second.getType()).equals(Optional.of(sample)))
            .flatMap(sample -> narrowed(getInput(side), key.wanted, List.of(sample)))
            .ifPresent(any -> keys.add(key));
      }
    }
    return keys;
  }

  /**
   * At least the rows in which that column has one of the values. Absent unless a source takes
   * them.
   */
  public static Optional<RelNode> narrowed(RelNode rel, int column, List<Object> values) {
    if (rel instanceof Scan scan) {
      return scan.relation()
          .within(new RowWindow(Optional.empty(), Optional.of(new RowWindow.Among(column, values))))
          .map(fewer -> scan.replacing(scan, fewer));
    }
    if (rel instanceof Project project && !project.containsOver()) {
      return Constants.bare(project.getProjects().get(column)) instanceof RexInputRef passed
          ? narrowedInput(rel, 0, passed.getIndex(), values)
          : Optional.empty();
    }
    if (rel instanceof Join join) {
      // A row that loses its partner gets a NULL in that column, which equals no value.
      int ofRight = column - join.getLeft().getRowType().getFieldCount();
      return ofRight < 0
          ? narrowedInput(rel, 0, column, values)
          : narrowedInput(rel, 1, ofRight, values);
    }
    return rel instanceof Filter ? narrowedInput(rel, 0, column, values) : Optional.empty();
  }

  @Override
  public Join copy(
      RelTraitSet traits,
      RexNode on,
      RelNode first,
      RelNode second,
      JoinRelType type,
      boolean semiJoinDone) {
    return new KeyedJoin(this, on, first, second, type);
  }

  private static Optional<RelNode> narrowedInput(
      RelNode rel, int input, int column, List<Object> values) {
    return narrowed(rel.getInput(input), column, values)
        .map(
            fewer -> {
              List<RelNode> inputs = new ArrayList<>(rel.getInputs());
              inputs.set(input, fewer);
              return rel.copy(rel.getTraitSet(), inputs);
            });
  }

  /** Not so in a subquery that reads its outer row, or in a recursion. */
  private static boolean isSameEachTime(RelNode rel) {
    return !(rel instanceof RecursiveReference)
        && RelOptUtil.getVariablesUsed(rel).isEmpty()
        && rel.getInputs().stream().allMatch(KeyedJoin::isSameEachTime);
  }

  /** Of the class that {@link RowWindow.Among} takes for that type. */
  private static Optional<Object> sampleOf(RelDataType type) {
    return Optional.ofNullable(
        SqlTypeUtil.isExactNumeric(type)
            ? BigDecimal.ZERO
            : SqlTypeUtil.isCharacter(type)
                ? "a"
                : SqlTypeUtil.isDate(type) ? LocalDate.of(2000, 1, 1) : null);
  }
}
