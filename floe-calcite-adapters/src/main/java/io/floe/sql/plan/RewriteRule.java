package io.floe.sql.plan;

import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;

/**
 * A planner rule made from a function, which takes an operator and its input and may return an
 * equivalent operator.
 */
@SuppressWarnings("deprecation") // RelRule's configurations need an annotation processor.
public final class RewriteRule<P extends RelNode, C extends RelNode> extends RelOptRule {
  private final BiFunction<P, C, Optional<RelNode>> rewrite;

  public RewriteRule(
      String name, Class<P> parent, Class<C> child, BiFunction<P, C, Optional<RelNode>> rewrite) {
    super(operand(parent, operand(child, any())), name);
    this.rewrite = rewrite;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    rewrite.apply(call.rel(0), call.rel(1)).ifPresent(call::transformTo);
  }
}
