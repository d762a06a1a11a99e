package io.floe.sql.local.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.graph.Traverser;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** A Java object as the operand of an expression. Generated code gets it as it gets a parameter. */
public final class Embedded extends RexDynamicParam {
  private static final AtomicInteger NEXT = new AtomicInteger();

  private final Object value;

  <T> Embedded(RexBuilder builder, Class<T> type, T value) {
    super(
        builder.getTypeFactory().createJavaType(type), NEXT.getAndIncrement() & Integer.MAX_VALUE);
    this.value = requireNonNull(value);
  }

  /** The objects that those operators hold, by the names under which their code asks for them. */
  public static Map<String, Object> in(RelNode operators) {
    Map<String, Object> found = new HashMap<>();
    RexShuttle finder =
        new RexShuttle() {
          @Override
          public RexNode visitDynamicParam(RexDynamicParam parameter) {
            if (parameter instanceof Embedded embedded) {
              found.put(embedded.getName(), embedded.value);
            }
            return parameter;
          }
        };
    Traverser.<RelNode>forTree(RelNode::getInputs)
        .depthFirstPreOrder(operators)
        .forEach(operator -> operator.accept(finder));
    return found;
  }
}
