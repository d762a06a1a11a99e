package io.floe.sql.procedure.diagnose;

import io.floe.clickhouse.schema.SchemaChange;
import io.floe.config.Entity;
import io.floe.config.option.Keywords;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.ColumnProblem;
import io.floe.ledger.file.CsvRejectSink;
import io.floe.load.plan.LoadPlan;
import io.floe.sql.bind.InsertPlanner;

/** Plans one entity's load, and tries what the load would only need later. No row is read. */
record EntityCheck(Entity entity, InsertPlanner planner) {
  Finding run() {
    boolean hasQuery = entity.query().isPresent() || planner.mirrored().tableOf(entity).isPresent();
    if (!hasQuery && planner.createsTarget(entity)) {
      return Finding.fine("It has no query, and the first INSERT creates its table.");
    }
    LoadPlan plan =
        (hasQuery ? planner.plan(entity, LoadPlan.Purpose.RUN) : planner.rehearse(entity)).load();
    SchemaChange change = plan.change();
    change.checkCompatible(plan.identity().label());
    plan.strategies().forEach(strategy -> strategy.checkReady(planner.cancellation()));
    CsvRejectSink.of(planner.session().config(), entity).ifPresent(CsvRejectSink::checkWritable);
    plan.mismatch().checkAllowed(plan.contract().severity());

    Finding finding =
        Finding.fine(
            "%s %s: %s, %s, severity %s."
                .formatted(
                    entity.query().isPresent()
                        ? "Its query fits"
                        : "It has no query, and its rules fit",
                    plan.identity().label(),
                    Keywords.of(plan.identity().mode()),
                    Keywords.of(plan.strategy().publish()),
                    Keywords.of(plan.contract().severity())));
    if (plan.request().target().isChanged()) {
      finding =
          finding.noting("The next load " + change.describe(plan.request().target()) + ".", "");
    }
    if (!change.lost().isEmpty()) {
      finding =
          finding.noting(
              change.describeLost(plan.identity().label()),
              "Drop the column from the target once its values are not needed.");
    }
    for (ColumnProblem misfit : ColumnProblem.in(plan.contract())) {
      if (misfit.rejects()) {
        return Finding.failed(
            new FloeException(ErrorCode.COLUMN_MISMATCH, misfit.problem(), misfit.remedy()));
      }
      finding = finding.noting(misfit.problem(), misfit.remedy());
    }
    return finding;
  }
}
