package io.floe.ledger;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.floe.clickhouse.schema.SchemaChange;
import io.floe.clickhouse.table.TargetTable;
import io.floe.config.Entity;
import io.floe.config.EntityRules;
import io.floe.config.FloeConfig;
import io.floe.config.Sink;
import io.floe.config.option.Keywords;
import io.floe.config.option.Severity;
import io.floe.config.sync.Evolution;
import io.floe.error.TargetState;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Floe's {@code run.json} for one entity. It holds no value of any row. */
public record Report(
    FloeConfig.Header config, RunRecord record, Optional<Entity> entity, Details details) {

  private static final int MOST_LISTED = 50;

  /**
   * What the run record does not hold.
   *
   * @param types the target's, by column
   * @param counts of a merge or an incremental load, by their names
   * @param outputs Floe's {@code rejected_path} and {@code errors_path}
   */
  public record Details(
      SchemaMismatch mismatch,
      SchemaChange change,
      Map<String, String> types,
      List<Key> keys,
      List<String> mergeKey,
      Map<String, Long> counts,
      Map<String, String> outputs) {
    public static final Details NONE =
        new Details(
            SchemaMismatch.NONE,
            SchemaChange.NONE,
            Map.of(),
            List.of(),
            List.of(),
            Map.of(),
            Map.of());
  }

  /** How one uniqueness rule fared. */
  public record Key(List<String> columns, Severity severity, long duplicates, long inTarget) {}

  public ObjectNode toJson() {
    ObjectNode report = start(config);
    ObjectNode named = report.putObject("entity").put("name", record.entity());
    entity.flatMap(Entity::metadata).ifPresent(metadata -> named.putPOJO("metadata", metadata));
    putSource(report.putObject("source"));
    putSink(report.putObject("sink"));
    report.putObject("policy").put("severity", record.severity());
    putOutput(report.putObject("accepted_output"));
    putEvolution(report.putObject("schema_evolution"), details.change);
    details.keys.forEach(
        key -> putKey(report.withArrayProperty("unique_constraints").addObject(), key));
    report.set("results", results(List.of(record)));
    putFile(report.putArray("files").addObject());
    return report;
  }

  /** What this report and a run's summary begin with. */
  public static ObjectNode start(FloeConfig.Header config) {
    return StoredJson.MAPPER
        .createObjectNode()
        .put("format_version", StoredJson.FORMAT_VERSION)
        .put("spec_version", config.version());
  }

  /** An entity's query counts as its one file. */
  public static ObjectNode results(List<RunRecord> records) {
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

  /** Never the query's text, which may hold values. */
  private String sourcePath() {
    return entity
        .flatMap(Entity::query)
        .map(query -> query.path().orElse("src." + record.entity()))
        .orElse("query");
  }

  private void putSource(ObjectNode source) {
    source
        .put("format", entity.flatMap(Entity::query).map(Entity.Query::format).orElse("sql"))
        .put("path", sourcePath());
    EntityRules rules = entity.map(Entity::rules).orElse(EntityRules.NONE);
    if (!rules.nullValues().isEmpty()) {
      source.putObject("options").putPOJO("null_values", rules.nullValues());
    }
    source
        .put("cast_mode", rules.coerces() ? "coerce" : "strict")
        .put("read_plan", "raw_and_typed");
    source
        .putObject("resolved_inputs")
        .put("mode", "query")
        .put("file_count", 1)
        .putArray("files")
        .add(sourcePath());
  }

  private void putSink(ObjectNode sink) {
    sink.putObject("accepted")
        .put("format", "clickhouse")
        .put(
            "path",
            entity.flatMap(known -> known.sink().accepted().path()).orElse(record.target()));
    entity
        .flatMap(known -> known.sink().rejected())
        .ifPresent(
            rejected -> {
              if (rejected instanceof Sink.Table table) {
                sink.putObject("rejected")
                    .put("format", "clickhouse")
                    .put("path", table.path().orElse(String.join(".", table.sqlName())));
              } else {
                sink.putObject("rejected")
                    .put("format", "csv")
                    .put("path", ((Sink.Csv) rejected).folder().toString());
              }
            });
    sink.putObject("archive").put("enabled", false);
  }

  private void putOutput(ObjectNode output) {
    output
        .put("path", record.target())
        .put("table_root_uri", record.target())
        .put("write_mode", record.writeMode())
        .put("accepted_rows", record.progress().counts().acceptedTotal())
        .put("publish", record.publish())
        .put("target_state", record.progress().targetState().toString())
        .put("dry_run", record.dryRun());
    if (!details.mergeKey.isEmpty()) {
      output.putPOJO("merge_key", details.mergeKey);
    }
    details.counts.forEach(output::put);
  }

  private void putEvolution(ObjectNode node, SchemaChange change) {
    Evolution mode = entity.map(Entity::evolution).orElse(Evolution.STRICT);
    boolean isPublished = record.progress().targetState() == TargetState.PUBLISHED;
    node.put("enabled", mode != Evolution.STRICT)
        .put("mode", Keywords.of(mode))
        .put("applied", change.alters() && isPublished)
        .put("incompatible_changes_detected", !change.incompatible().isEmpty());
    if (change.creates()) {
      node.put("created_table", isPublished);
    }
    ImmutableMap.of(
            "added_columns",
            Lists.transform(change.added(), TargetTable.Field::name),
            "widened_columns",
            change.widened(),
            "lost_columns",
            change.lost(),
            "incompatible_columns",
            change.incompatible())
        .forEach(
            (name, columns) -> {
              if (!columns.isEmpty()) {
                node.putPOJO(name, columns);
              }
            });
  }

  private record Effect(String action, String status) {}

  private static void putKey(ObjectNode node, Key key) {
    Effect effect =
        key.duplicates == 0
            ? new Effect("none", "none")
            : switch (key.severity) {
              case WARN -> new Effect("warn", "warning");
              case REJECT -> new Effect("reject_rows", "rows_rejected");
              case ABORT -> new Effect("abort_run", "run_aborted");
            };
    node.putPOJO("columns", key.columns)
        .put("duplicates_count", key.duplicates)
        .put("batch_duplicates_count", key.duplicates - key.inTarget)
        .put("target_duplicates_count", key.inTarget)
        .put("affected_rows_count", key.duplicates)
        .put("action", effect.action)
        .put("status_effect", effect.status);
  }

  private void putFile(ObjectNode file) {
    RunRecord.Progress progress = record.progress();
    RunRecord.Counts counts = progress.counts();
    // Floe's files have no status for warnings.
    file.put("input_file", sourcePath())
        .put(
            "status",
            (progress.status() == RunStatus.SUCCESS_WITH_WARNINGS
                    ? RunStatus.SUCCESS
                    : progress.status())
                .toString())
        .put("row_count", counts.rowsTotal())
        .put("accepted_count", counts.acceptedTotal())
        .put("rejected_count", counts.rejectedTotal());
    if (progress.status() == RunStatus.SKIPPED) {
      file.put("skip_reason", record.loadKey() == null ? "later_snapshot" : "load_key");
    }
    if (progress.error() != null) {
      file.put("error", progress.error());
    }
    putMismatch(file.putObject("mismatch"), details.mismatch);
    file.putObject("output")
        .put(
            "accepted_path",
            progress.targetState() == TargetState.UNTOUCHED ? null : record.target())
        .put("rejected_path", details.outputs.get("rejected_path"))
        .put("errors_path", details.outputs.get("errors_path"))
        .putNull("archived_path");
    ArrayNode rules =
        file.putObject("validation")
            .put("errors", counts.errorsTotal())
            .put("warnings", counts.warningsTotal())
            .putArray("rules");
    Multimaps.index(progress.violations(), count -> List.of(count.rule(), count.severity()))
        .asMap()
        .forEach(
            (rule, columns) ->
                putRule(
                    rules.addObject().put("rule", rule.get(0)).put("severity", rule.get(1)),
                    columns));
  }

  private void putMismatch(ObjectNode node, SchemaMismatch mismatch) {
    boolean stops = mismatch.forbidden() && !record.severity().equals(Keywords.of(Severity.WARN));
    node.put("declared_columns_count", mismatch.declaredColumns())
        .put("input_columns_count", mismatch.inputColumns())
        .putPOJO(
            "missing_columns", mismatch.missing().stream().sorted().limit(MOST_LISTED).toList())
        .putPOJO("extra_columns", mismatch.extra().stream().sorted().limit(MOST_LISTED).toList())
        .put(
            "mismatch_action",
            stops
                ? "aborted"
                : !mismatch.missing().isEmpty()
                    ? "filled_nulls"
                    : mismatch.extra().isEmpty() ? "none" : "ignored_extras");
    if (stops) {
      node.putObject("error").put("rule", SchemaMismatch.RULE).put("message", mismatch.describe());
    } else if (mismatch.forbidden()) {
      node.put("warning", mismatch.describe());
    }
  }

  private void putRule(ObjectNode rule, Collection<RunRecord.RuleCount> counts) {
    ArrayNode columns =
        rule.put("violations", counts.stream().mapToLong(RunRecord.RuleCount::violations).sum())
            .putArray("columns");
    for (RunRecord.RuleCount count : counts) {
      if (count.column() != null) {
        ObjectNode column =
            columns.addObject().put("column", count.column()).put("violations", count.violations());
        if (count.rule().equals("cast_error")) {
          column.put("target_type", details.types.get(count.column()));
        }
        if (count.source() != null) {
          column.put("source", count.source());
        }
      }
    }
  }
}
