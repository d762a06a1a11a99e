package io.floe.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import com.google.common.net.PercentEscaper;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The folder {@code report.path}, which any number of processes may share. It holds {@code run_<run
 * id>/<entity>/record.json} and {@code rejected.jsonl}.
 */
public record RunStore(Path root) {
  static final String RECORD = "record.json";
  static final String REJECTS = "rejected.jsonl";
  private static final String RUN = "run_";
  private static final int LONGEST_NAME = 120;

  /** To the microsecond, which every reader of these times can hold. */
  public static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MICROS);
  }

  public RunWriter open(RunRecord record) {
    try {
      return new RunWriter(folderOf(record));
    } catch (IOException e) {
      throw failure("write", root, e);
    }
  }

  /** Listed without opening any run. */
  public List<String> runIds() {
    return list(root).stream()
        .map(folder -> folder.getFileName().toString())
        .filter(name -> name.startsWith(RUN))
        .map(name -> name.substring(RUN.length()))
        .toList();
  }

  /** Oldest first. A folder with no record, such as one of Floe's own runs, is passed over. */
  public List<RunRecord> records(List<String> runIds) {
    return runIds.stream()
        .flatMap(runId -> list(root.resolve(RUN + runId)).stream())
        .filter(Files::isDirectory)
        .map(entity -> entity.resolve(RECORD))
        .filter(file -> !Files.notExists(file))
        .map(RunStore::read)
        .sorted(Comparator.comparing(RunRecord::startedAt))
        .toList();
  }

  /** Streams a run's rejects, also while it is still writing them. */
  public RejectReader rejects(RunRecord record) {
    return new RejectReader(folderOf(record).resolve(REJECTS));
  }

  static FloeException failure(String verb, Path path, IOException cause) {
    // A JSON parser's message would quote the rejected values.
    String reason = cause instanceof JacksonException ? "it is damaged" : cause.toString();
    return new FloeException(
        ErrorCode.REPORT_FAILED,
        "Could not %s the run records at %s: %s".formatted(verb, path, reason),
        "Check that report.path is a folder that this user can read and write, with space left; move a damaged run out of it");
  }

  private Path folderOf(RunRecord record) {
    // An entity may be named after any table, so its name is escaped down to plain ASCII.
    String name =
        new PercentEscaper("-_.", false).escape(record.entity()).replaceFirst("^\\.", "%2E");
    if (name.length() > LONGEST_NAME) {
      name =
          name.substring(0, LONGEST_NAME)
              + "-"
              + Hashing.sha256().hashString(name, UTF_8).toString().substring(0, 16);
    }
    return root.resolve(RUN + record.runId()).resolve(name);
  }

  private static RunRecord read(Path file) {
    try {
      JsonNode stored = StoredJson.MAPPER.readTree(file.toFile());
      if (stored.path("format_version").asInt() > RunRecord.FORMAT_VERSION) {
        throw new FloeException(
            ErrorCode.REPORT_FAILED,
            file + " was written by a later version of Floe JDBC",
            "Upgrade the driver");
      }
      if (!stored.hasNonNull("progress")) {
        throw new JsonParseException("no run record");
      }
      return StoredJson.MAPPER.treeToValue(stored, RunRecord.class);
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    } catch (IOException e) {
      throw failure("read", folder, e);
    }
  }
}
