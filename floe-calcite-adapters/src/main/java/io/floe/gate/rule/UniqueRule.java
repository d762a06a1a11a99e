package io.floe.gate.rule;

import com.google.common.collect.Lists;
import io.floe.batch.Violation;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.key.KeyIndex;
import io.floe.gate.key.KeyLookup;
import java.util.BitSet;
import java.util.List;

/**
 * A key must occur once in a load and its target. The first row takes it, even if that row is
 * rejected. A key with a NULL is exempt.
 */
public record UniqueRule(Contract contract, List<String> key) implements Rule {
  @Override
  public String name() {
    return "unique";
  }

  @Override
  public List<Violation> violations() {
    return List.of(Violation.unique(key));
  }

  @Override
  public Judge start(Context context) {
    List<ColumnMapping> mappings = contract.mappingsOf(key);
    List<Integer> positions = contract.positionsOf(key);
    Violation violation =
        key.size() == 1
            ? mappings.get(0).broke(name -> Violation.unique(key))
            : Violation.unique(key);
    KeyIndex seen = new KeyIndex(context.allocator());
    KeyLookup lookup =
        new KeyLookup(mappings, key.size(), context.targetKeys(), context.allocator());
    return new Judge() {
      @Override
      public void judge(CastBatch batch, Findings findings) {
        List<ColumnCast> parts = positions.stream().map(batch.columns()::get).toList();
        BitSet duplicates =
            seen.addAll(
                Lists.transform(parts, ColumnCast::vector),
                ColumnCast.rowsWithoutNull(parts, batch.rows()));
        BitSet inTarget = lookup.rowsInTarget(batch.asRead());
        inTarget.andNot(duplicates);
        context.tally().addInTarget(key, inTarget.cardinality());
        duplicates.or(inTarget);
        findings.add(violation, contract.severityOf(key), duplicates);
      }

      @Override
      public List<KeyLookup> lookups() {
        return List.of(lookup);
      }

      @Override
      public void close() {
        seen.close();
        lookup.close();
      }
    };
  }
}
