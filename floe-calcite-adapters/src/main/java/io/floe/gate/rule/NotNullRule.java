package io.floe.gate.rule;

import io.floe.batch.Violation;
import io.floe.gate.cast.ColumnCast;
import java.util.List;

/** A value must be present where the entity, the primary key or the target requires one. */
record NotNullRule(Contract contract) implements Rule {
  @Override
  public String name() {
    return "not_null";
  }

  @Override
  public List<Violation> violations() {
    return contract.required().stream()
        .map(column -> Violation.notNull(contract.mappings().get(column).name()))
        .toList();
  }

  @Override
  public Judge start(Context context) {
    List<Integer> required = contract.required();
    return (batch, findings) -> {
      for (int position : required) {
        ColumnCast column = batch.columns().get(position);
        findings.add(
            column.mapping().broke(Violation::notNull),
            contract.severityOfNull(column.mapping()),
            column.nulls());
      }
    };
  }
}
