package io.floe.sql.diagnose;

import io.floe.config.Entity;
import io.floe.config.Sink;
import io.floe.config.Words;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.Misfit;
import io.floe.load.LoadPlan;
import io.floe.run.RejectFiles;
import io.floe.sql.insert.InsertPlanner;

/** Plans one entity's load, and tries what the load would only need later. No row is read. */
record EntityTrial(Entity entity, InsertPlanner planner) {
  Finding run() {
    LoadPlan plan =
        (entity.query().isPresent() ? planner.plan(entity) : planner.rehearse(entity)).load();
    plan.route().checkReady(planner.cancellation());
    plan.rejectTable().ifPresent(rejects -> rejects.route().checkReady(planner.cancellation()));
    if (entity.sink().rejected().orElse(null) instanceof Sink.Csv files) {
      new RejectFiles(planner.estate().config(), entity, files).checkWritable();
    }
    plan.mismatch().checkAllowed(plan.contract().severity());

    Finding finding =
        Finding.fine(
            "%s %s: %s, %s, severity %s."
                .formatted(
                    entity.query().isPresent()
                        ? "Its query fits"
                        : "It has no query, and its rules fit",
                    plan.subject().label(),
                    Words.of(plan.subject().mode()),
                    Words.of(plan.route().publish()),
                    Words.of(plan.contract().severity())));
    for (Misfit misfit : Misfit.in(plan.contract())) {
      if (misfit.rejects()) {
        return Finding.failed(
            new FloeException(ErrorCode.COLUMN_MISMATCH, misfit.problem(), misfit.remedy()));
      }
      finding = finding.noting(misfit.problem(), misfit.remedy());
    }
    return finding;
  }
}
