package io.floe.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Logs a run for programs, as one JSON object a line. docs/command-line.md fixes its fields. */
public final class JsonLog implements RunLog {
  /** Pure ASCII reads the same in every locale. */
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private final PrintStream out;
  private final Optional<String> runId;
  private final boolean quiet;
  private final ProgressThrottle pace = new ProgressThrottle();

  public JsonLog(PrintStream out, Optional<String> runId, boolean quiet) {
    this.out = out;
    this.runId = runId;
    this.quiet = quiet;
  }

  @Override
  public void started() {
    new Line("info", "run_started").print();
  }

  @Override
  public void progress(Progress progress) {
    if (!quiet && pace.admits(progress)) {
      new Line("info", "progress")
          .with("entity", progress.name().orElse(null))
          .with("stage", progress.stage().toString())
          .with(progress.counts())
          .with("rows_per_second", progress.rowsPerSecond())
          .with("entities_running", progress.running())
          .with("entities_done", progress.ended())
          .print();
    }
  }

  @Override
  public void warning(Notice warning) {
    new Line("warn", "warning").with(warning).print();
  }

  @Override
  public void finished(RunResult result) {
    for (Violation violation : result.violations()) {
      new Line("warn", "violation")
          .with("entity", violation.entity())
          .with("rule_name", violation.rule())
          .with("column_name", violation.column())
          .with("severity", violation.severity())
          .with("violations", violation.count())
          .print();
    }
    for (EntityRun entity : result.entities()) {
      new Line(entity.error().isPresent() ? "error" : "info", "entity_finished")
          .with("entity", entity.entity())
          .with("target", entity.target())
          .with("status", entity.status())
          .with("target_state", entity.targetState())
          .with("dry_run", entity.dryRun())
          .with(entity.counts())
          .with("duration_ms", entity.duration().toMillis())
          .with("error", entity.error().map(Notice::message).orElse(null))
          .print();
    }
    result.errors().forEach(error -> new Line("error", "error").with(error).print());
    new Line(result.exitCode() == ExitCodes.OK ? "info" : "error", "run_finished")
        .with("status", result.status())
        .with("exit_code", result.exitCode())
        .with(result.totals())
        .print();
  }

  private final class Line {
    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    Line(String level, String event) {
      fields.put("time", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
      fields.put("level", level);
      fields.put("event", event);
      fields.put("run_id", runId.orElse(null));
    }

    Line with(String name, @Nullable Object value) {
      fields.put(name, value);
      return this;
    }

    Line with(EntityRun.Counts counts) {
      return with("rows_total", counts.rows())
          .with("accepted_total", counts.accepted())
          .with("rejected_total", counts.rejected())
          .with("warnings_total", counts.warnings())
          .with("errors_total", counts.errors());
    }

    Line with(Notice notice) {
      return with("code", notice.code() == 0 ? null : notice.code())
          .with("message", notice.message());
    }

    void print() {
      StringWriter text = new StringWriter();
      try (JsonGenerator json = JSON.createGenerator(text)) {
        json.writeStartObject();
        for (Map.Entry<String, @Nullable Object> field : fields.entrySet()) {
          json.writePOJOField(field.getKey(), field.getValue());
        }
        json.writeEndObject();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      out.println(text);
    }
  }
}
