package io.floe.ledger.file;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.floe.config.FloeConfig;
import io.floe.ledger.BuildVersion;
import io.floe.ledger.Report;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Floe's {@code run.summary.json}. */
public final class RunSummary {
  static final String FILE = "run.summary.json";

  private RunSummary() {}

  static ObjectNode of(FloeConfig.Header config, FileLedger ledger, List<RunRecord> records) {
    RunRecord first = records.get(0);
    Instant end = requireNonNull(records.get(records.size() - 1).progress().finishedAt());
    RunStatus status =
        Collections.min(Lists.transform(records, record -> record.progress().status()));
    ObjectNode summary = Report.start(config);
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
        summary.putObject("config").put("path", config.file()).put("version", config.version());
    config.metadata().ifPresent(metadata -> file.putPOJO("metadata", metadata));
    summary
        .putObject("report")
        .put("path", ledger.root().toString())
        .put("report_file", ledger.folderOf(first.runId()).resolve(FILE).toString());
    summary.set("results", Report.results(records));
    ArrayNode entities = summary.putArray("entities");
    records.forEach(
        record ->
            entities
                .addObject()
                .put("name", record.entity())
                .put("status", record.progress().status().toString())
                .<ObjectNode>set("results", Report.results(List.of(record)))
                .put("report_file", ledger.folderOf(record).resolve(FileLedger.REPORT).toString()));
    return summary;
  }
}
