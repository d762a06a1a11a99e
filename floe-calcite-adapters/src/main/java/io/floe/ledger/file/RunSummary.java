package io.floe.ledger.file;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.floe.config.FloeConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;

/** Floe's {@code run.summary.json}. */
final class RunSummary {
  static final String FILE = "run.summary.json";

  private RunSummary() {}

  static ObjectNode of(FloeConfig config, RunStore store, List<RunRecord> records) {
    RunRecord first = records.get(0);
    Instant end = requireNonNull(records.get(records.size() - 1).progress().finishedAt());
    RunStatus status =
        Collections.min(Lists.transform(records, record -> record.progress().status()));
    ObjectNode summary = start(config);
    summary.putObject("tool").put("name", "floe-jdbc").put("version", BuildVersion.version());
    summary
        .putObject("run")
        .put("run_id", first.runId())
        .put("started_at", first.startedAt().toString())
        .put("finished_at", end.toString())
        .put("duration_ms", Duration.between(first.startedAt(), end).toMillis())
        .put("status", status.toString())
        .put("exit_code", status == RunStatus.FAILED ? 1 : status == RunStatus.ABORTED ? 2 : 0);
    ObjectNode file =
        summary
            .putObject("config")
            .put("path", config.header().file())
            .put("version", config.header().version());
    config.header().metadata().ifPresent(metadata -> file.putPOJO("metadata", metadata));
    summary
        .putObject("report")
        .put("path", store.root().toString())
        .put("report_file", store.folderOf(first.runId()).resolve(FILE).toString());
    summary.set("results", results(records));
    ArrayNode entities = summary.putArray("entities");
    records.forEach(
        record ->
            entities
                .addObject()
                .put("name", record.entity())
                .put("status", record.progress().status().toString())
                .<ObjectNode>set("results", results(List.of(record)))
                .put("report_file", store.folderOf(record).resolve(Report.FILE).toString()));
    return summary;
  }

  /** What both reports begin with. */
  static ObjectNode start(FloeConfig config) {
    return StoredJson.MAPPER
        .createObjectNode()
        .put("format_version", StoredJson.FORMAT_VERSION)
        .put("spec_version", config.header().version());
  }

  /** An entity's query counts as its one file. */
  static ObjectNode results(List<RunRecord> records) {
    ToLongFunction<ToLongFunction<RunRecord.Counts>> sum =
        count -> records.stream().map(record -> record.progress().counts()).mapToLong(count).sum();
    return StoredJson.MAPPER
        .createObjectNode()
        .put("files_total", records.size())
        .put(
            "files_skipped",
            records.stream()
                .filter(record -> record.progress().status() == RunStatus.SKIPPED)
                .count())
        .put("rows_total", sum.applyAsLong(RunRecord.Counts::rowsTotal))
        .put("accepted_total", sum.applyAsLong(RunRecord.Counts::acceptedTotal))
        .put("rejected_total", sum.applyAsLong(RunRecord.Counts::rejectedTotal))
        .put("warnings_total", sum.applyAsLong(RunRecord.Counts::warningsTotal))
        .put("errors_total", sum.applyAsLong(RunRecord.Counts::errorsTotal));
  }
}
