package io.floe.load;

import io.floe.batch.Execution;
import io.floe.batch.RejectedRow;
import io.floe.batch.RowStream;
import io.floe.batch.Violation;
import io.floe.clickhouse.publish.Publication;
import io.floe.clickhouse.publish.PublishStrategy;
import io.floe.config.FloeConfig;
import io.floe.config.Sink;
import io.floe.config.WriteMode;
import io.floe.config.option.Severity;
import io.floe.gate.Gate;
import io.floe.gate.RejectListener;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Tally;
import io.floe.ledger.file.CsvRejectSink;
import io.floe.ledger.file.RejectReader;
import io.floe.ledger.file.RejectRows;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;

/**
 * Keeps a load's rejected rows: with its run as they come, and then in the entity's {@code
 * sink.rejected}.
 */
final class Quarantine implements RejectListener {
  private final LoadPlan plan;
  private final RunRecorder recorder;
  private final LongConsumer onReject;
  private final Optional<CsvRejectSink> files;
  private final Map<String, String> outputs = new HashMap<>();
  private Optional<Path> part = Optional.empty();

  Quarantine(LoadPlan plan, FloeConfig config, RunRecorder recorder, LongConsumer onReject) {
    this.plan = plan;
    this.recorder = recorder;
    this.onReject = onReject;
    this.files =
        plan.identity()
            .entity()
            .filter(entity -> !plan.identity().options().dryRun())
            .flatMap(
                entity ->
                    entity
                        .sink()
                        .rejected()
                        .filter(Sink.Csv.class::isInstance)
                        .map(sink -> new CsvRejectSink(config, entity, (Sink.Csv) sink)));
  }

  @Override
  public void rejected(RejectedRow row) {
    recorder.writer().reject(row);
    onReject.accept(row.index());
  }

  @Override
  public boolean wantsWarned() {
    return files.isPresent() && plan.contract().severity() == Severity.WARN;
  }

  @Override
  public void warned(long index, List<Violation> errors) {
    recorder.writer().warn(index, errors);
  }

  /** Where the rows went, by the names of Floe's report. */
  Map<String, String> outputs() {
    return outputs;
  }

  /** Copies the rows to the sink. The argument opens a publication into a table of rejects. */
  void export(
      BiFunction<PublishStrategy, Execution, Publication> publications, Execution execution) {
    files.ifPresent(this::writeFiles);
    if (recorder.tally().rejected() > 0
        && plan.rejectTable().isPresent()
        && !plan.identity().options().dryRun()) {
      LoadPlan table = plan.rejectTable().get();
      try {
        writeTable(table.contract(), publications.apply(table.strategy(), execution), execution);
      } catch (RuntimeException e) {
        throw execution
            .explain(e)
            .after("The rejected rows could not be stored in " + table.identity().label());
      }
      outputs.put("rejected_path", table.identity().label());
    }
  }

  /** An overwrite that was published also replaces the rejects of the loads before it. */
  void published() {
    if (plan.identity().mode() == WriteMode.OVERWRITE) {
      part.ifPresent(
          written ->
              outputs.put(
                  "rejected_path", files.orElseThrow().replaceEarlierParts(written).toString()));
    }
  }

  private void writeFiles(CsvRejectSink sink) {
    try (RejectReader rows = recorder.writer().rejectedRows()) {
      part = rows.hasNext() ? Optional.of(sink.writePart(rows)) : Optional.empty();
      part.ifPresent(written -> outputs.put("rejected_path", written.toString()));
    }
    try (RejectReader rows =
        plan.contract().severity() == Severity.ABORT
            ? recorder.writer().rejectedRows()
            : recorder.writer().warnedRows()) {
      if (rows.hasNext()) {
        outputs.put("errors_path", sink.writeErrors(rows).toString());
      }
    }
  }

  private void writeTable(Contract contract, Publication publication, Execution execution) {
    RejectReader rows = recorder.writer().rejectedRows();
    try (rows) {
      publication.begin();
      new Pipeline(
              () ->
                  new RowStream(
                      RejectRows.COLUMNS,
                      RejectRows.of(recorder.record(), rows),
                      () -> {},
                      execution),
              UnaryOperator.identity(),
              () ->
                  new Gate(
                      contract,
                      TargetKeys.NONE,
                      new Tally(),
                      RejectListener.NONE,
                      execution.allocator()),
              () -> {},
              execution)
          .runInto(publication);
      publication.prepare();
      publication.publish();
    }
  }
}
