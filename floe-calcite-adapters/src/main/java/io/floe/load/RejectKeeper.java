package io.floe.load;

import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import io.floe.config.FloeConfig;
import io.floe.config.option.Severity;
import io.floe.gate.RejectListener;
import io.floe.ledger.RejectWriter;
import io.floe.load.plan.LoadPlan;
import java.util.List;
import java.util.function.Supplier;

/** Hands the rows that break a rule to the ledger, as the gate finds them. */
final class RejectKeeper implements RejectListener {
  private final Supplier<? extends RejectWriter> writer;
  private final long firstIndex;
  private final LoadPlan.Rows rows;
  private final boolean wantsWarned;
  private long withoutKey;

  /** The index is that of the gate's first row. */
  RejectKeeper(
      LoadPlan plan, FloeConfig config, Supplier<? extends RejectWriter> writer, long firstIndex) {
    this.writer = writer;
    this.firstIndex = firstIndex;
    this.rows = plan.rows();
    this.wantsWarned =
        plan.contract().severity() == Severity.WARN && Quarantine.filesOf(plan, config).isPresent();
  }

  @Override
  public void rejected(RejectedRow row) {
    writer
        .get()
        .reject(new RejectedRow(firstIndex + row.index(), row.errors(), row.values(), row.key()));
    rows.reject(row.index());
    withoutKey += row.key() == null ? 1 : 0;
  }

  @Override
  public boolean wantsWarned() {
    return wantsWarned;
  }

  @Override
  public void warned(long index, List<Violation> errors) {
    writer.get().warn(firstIndex + index, errors);
  }

  /** How many rejects have no usable key. */
  long withoutKey() {
    return withoutKey;
  }

  void addWithoutKey(long rejects) {
    withoutKey += rejects;
  }
}
