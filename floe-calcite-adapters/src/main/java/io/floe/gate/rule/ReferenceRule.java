package io.floe.gate.rule;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.key.KeyLookup;
import io.floe.gate.key.TargetKeys;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A row's values in some columns must stand in another table. A row with a NULL in one of them
 * passes.
 *
 * @param mappings cast the values as they are looked for, with the other table's mask in place of
 *     their own
 * @param parents asked for when the load starts; absent if the rule cannot be judged
 */
public record ReferenceRule(
    String name,
    Severity severity,
    List<ColumnMapping> mappings,
    Supplier<Optional<TargetKeys>> parents)
    implements Rule {
  @Override
  public List<Violation> violations() {
    return List.of(Violation.reference(name, Lists.transform(mappings, ColumnMapping::name)));
  }

  @Override
  public Judge start(Context context) {
    Optional<TargetKeys> keys = parents.get();
    if (keys.isEmpty()) {
      return (batch, findings) -> {};
    }
    KeyLookup lookup = new KeyLookup(mappings, mappings.size(), keys.get(), context.allocator());
    Set<String> names = mappings.stream().map(ColumnMapping::name).collect(toSet());
    return new Judge() {
      @Override
      public void judge(CastBatch batch, Findings findings) {
        BitSet orphans =
            ColumnCast.rowsWithoutNull(
                batch.columns().stream()
                    .filter(cast -> names.contains(cast.mapping().name()))
                    .toList(),
                batch.rows());
        orphans.andNot(lookup.rowsInTarget(batch.asRead()));
        findings.add(violations().get(0), severity, orphans);
      }

      @Override
      public List<KeyLookup> lookups() {
        return List.of(lookup);
      }

      @Override
      public void close() {
        lookup.close();
      }
    };
  }
}
