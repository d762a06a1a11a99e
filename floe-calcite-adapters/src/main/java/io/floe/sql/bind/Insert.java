package io.floe.sql.bind;

import io.floe.load.LoadPlan;
import io.floe.sql.relation.QueryPlan;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;

/**
 * A load that is ready to run.
 *
 * @param root for EXPLAIN
 */
public record Insert(RelNode root, LoadPlan load, QueryPlan source, ParameterSetCounts counts) {
  private static final Pattern LITERAL = Pattern.compile("(?:'[^']*+')++|\\b\\d{4,}+\\b");

  /** Under an entity with masks, without the query's literals, which may be raw values. */
  public String explain() {
    String plan =
        RelOptUtil.toString(
            source instanceof IncrementalRows rows ? over(rows.fromTheStart().root()) : root);
    int query = plan.indexOf("\n    ");
    return load.identity().hasMasks()
        ? plan.substring(0, query) + LITERAL.matcher(plan.substring(query)).replaceAll("?")
        : plan;
  }

  private RelNode over(RelNode query) {
    RelNode gate = root.getInput(0);
    return root.copy(root.getTraitSet(), List.of(gate.copy(gate.getTraitSet(), List.of(query))));
  }
}
