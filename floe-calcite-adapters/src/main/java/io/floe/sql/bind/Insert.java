package io.floe.sql.bind;

import io.floe.load.plan.LoadPlan;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;

/** A planned INSERT, or the load of an entity: its operators, and the load plan that they hold. */
public final class Insert {
  private static final Pattern LITERAL = Pattern.compile("(?:'[^']*+')++|\\b\\d{4,}+\\b");

  private final WriteRel root;
  private final ParameterSetCounts counts;

  Insert(WriteRel root, ParameterSetCounts counts) {
    this.root = root;
    this.counts = counts;
  }

  public LoadPlan load() {
    return root.load();
  }

  /** For each set of parameters, once the load has run. */
  public List<Long> accepted() {
    return counts.accepted();
  }

  /** Under an entity with masks, without the query's literals, which may be raw values. */
  public String explain() {
    String plan =
        RelOptUtil.toString(
            load()
                .increment()
                .map(increment -> over(root.rows().narrowed(increment.start(), List.of()).root()))
                .orElse(root));
    int query = plan.indexOf("\n    ");
    return load().identity().hasMasks()
        ? plan.substring(0, query) + LITERAL.matcher(plan.substring(query)).replaceAll("?")
        : plan;
  }

  private RelNode over(RelNode query) {
    RelNode gate = root.getInput(0);
    return root.copy(root.getTraitSet(), List.of(gate.copy(gate.getTraitSet(), List.of(query))));
  }
}
