package io.floe.sql.relation;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.TableScan;

/**
 * The plan node at which a recursive query refers to itself. Its columns come from those of the
 * first SELECT, and so have their zones.
 */
public final class RecursiveReference extends AbstractRelNode {
  private final List<String> name;
  private final RelNode first;

  private RecursiveReference(TableScan reference, RelNode first) {
    super(reference.getCluster(), reference.getTraitSet());
    this.name = reference.getTable().getQualifiedName();
    this.first = first;
    this.rowType = reference.getRowType();
  }

  /** Puts one in place of each of Calcite's own references. */
  public static RelNode placeIn(RelNode query) {
    return query.accept(
        new RelHomogeneousShuttle() {
          private final Map<List<String>, RelNode> firsts = new HashMap<>();

          @Override
          public RelNode visit(RelNode rel) {
            if (rel instanceof RepeatUnion union) {
              firsts.put(union.getTransientTable().getQualifiedName(), union.getSeedRel());
            }
            return rel instanceof TableScan reference && !(rel instanceof Scan)
                ? new RecursiveReference(
                    reference, requireNonNull(firsts.get(reference.getTable().getQualifiedName())))
                : super.visit(rel);
          }
        });
  }

  public List<String> name() {
    return name;
  }

  RelNode first() {
    return first;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("of", String.join(".", name));
  }
}
