package io.floe.load;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.clickhouse.publish.Publication;
import io.floe.config.FloeConfig;
import io.floe.config.WriteMode;
import io.floe.config.option.Severity;
import io.floe.gate.Gate;
import io.floe.gate.RejectListener;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.Rules;
import io.floe.gate.rule.Tally;
import io.floe.ledger.Intent;
import io.floe.ledger.OutstandingLog;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RejectRows;
import io.floe.ledger.TargetId;
import io.floe.ledger.file.CsvRejectSink;
import io.floe.load.plan.LoadPlan;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a load's rejected rows: with its run as they come, and then in the entity's {@code
 * sink.rejected}.
 */
final class Quarantine {
  private final LoadPlan plan;
  private final RunRecorder recorder;
  private final RunContext context;
  private final OutstandingLog outstanding;
  private final Publications publications;
  private final Optional<CsvRejectSink> files;
  private final RejectKeeper keeper;
  private final Map<String, String> outputs = new HashMap<>();
  private Optional<Path> part = Optional.empty();

  private boolean exported;
  private boolean isOutstanding;

  Quarantine(LoadPlan plan, Run run, RunRecorder recorder, Publications publications) {
    this.plan = plan;
    this.context = run.context();
    this.outstanding = run.log().outstanding();
    this.recorder = recorder;
    this.publications = publications;
    this.files = filesOf(plan, context.config());
    this.keeper = new RejectKeeper(plan, context.config(), recorder::writer, 0);
  }

  static Optional<CsvRejectSink> filesOf(LoadPlan plan, FloeConfig config) {
    return plan.identity()
        .entity()
        .filter(entity -> !plan.isDryRun())
        .flatMap(entity -> CsvRejectSink.of(config, entity));
  }

  /** For a gate in this process. */
  RejectListener listener() {
    return keeper;
  }

  /** Takes the rejects that a task has handed over. */
  void adopt(String rejects, long withoutKey) {
    recorder.writer().adopt(rejects);
    keeper.addWithoutKey(withoutKey);
  }

  /** Where the rows went, by the names of Floe's report. */
  Map<String, String> outputs() {
    return outputs;
  }

  /**
   * Makes those that have a key outstanding, unless that has been tried. It comes before
   * publication, so that no crash can leave one out.
   */
  void keepOutstanding() {
    if (isOutstanding || plan.isDryRun() || recorder.tally().rejected() <= keeper.withoutKey()) {
      return;
    }
    isOutstanding = true;
    recorder.writer().flush();

    OutstandingRejects.Part added = outstanding.add(recorder.record(), plan.target());
    if (keeper.withoutKey() > 0) {
      outstanding.retain(added, reject -> reject.key() != null);
    }
  }

  /** Copies the rows to the sink, unless that has been tried. */
  void export() {
    if (exported) {
      return;
    }
    exported = true;
    files.ifPresent(this::writeFiles);
    if (recorder.tally().rejected() > 0 && plan.rejectTable().isPresent() && !plan.isDryRun()) {
      LoadPlan.RejectTable table = plan.rejectTable().get();
      // The load's own execution has been stopped if it was aborted.
      try (Execution execution = context.newExecution()) {
        writeTable(table, execution);
      }
      outputs.put("rejected_path", table.label());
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

  private void writeTable(LoadPlan.RejectTable table, Execution execution) {
    try (RejectReader rows = recorder.writer().rejectedRows()) {
      Publication publication = publications.open(table.strategy(), execution);
      publication.begin();
      Iterator<@Nullable Object[]> values = RejectRows.of(recorder.record(), rows);
      BufferAllocator memory = execution.allocator();
      Supplier<BatchStream> source =
          () -> new RowBatcher(RejectRows.COLUMNS, values, () -> {}, execution);
      Supplier<Gate> gate =
          () ->
              new Gate(
                  table.contract(),
                  Rules.of(table.contract()),
                  TargetKeys.NONE,
                  Optional.empty(),
                  new Tally(),
                  RejectListener.NONE,
                  memory);
      new StageTask(source, UnaryOperator.identity(), gate, () -> {}, execution)
          .runInto(publication::send);
      publication.prepare();
      publication.publish(
          publications.journalOf(
              publication,
              Intent.of(recorder.record(), TargetId.of(table.strategy().request()), true)));
    } catch (RuntimeException e) {
      throw execution.explain(e).after("The rejected rows could not be stored in " + table.label());
    }
  }
}
