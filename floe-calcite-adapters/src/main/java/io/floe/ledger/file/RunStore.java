package io.floe.ledger.file;

import com.fasterxml.jackson.core.JacksonException;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.PercentEscaper;
import io.floe.batch.Cancellation;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The folder {@code report.path}, which any number of processes may share. docs/storage.md has its
 * layout.
 */
public record RunStore(Path root) {
  static final String RECORD = "record.json";
  static final String REJECTS = "rejected.jsonl";
  private static final String RUN = "run_";
  private static final String PURGED = ".purged_";
  private static final int LONGEST_NAME = 120;

  /** To the microsecond, which every reader of these times can hold. */
  public static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MICROS);
  }

  public void checkWritable() {
    try {
      PrivateFiles.checkWritable(root);
    } catch (IOException e) {
      throw failure("write", root, e);
    }
  }

  /** Listed without opening any run. */
  public List<String> runIds() {
    return PrivateFiles.list(root).stream()
        .map(folder -> folder.getFileName().toString())
        .filter(name -> name.startsWith(RUN))
        .map(name -> name.substring(RUN.length()))
        .toList();
  }

  /** Oldest first. A folder with no record, such as one of Floe's own runs, is passed over. */
  public List<RunRecord> records(Collection<String> runIds) {
    return runIds.stream()
        .filter(runId -> runId.matches("[\\w.-]{1,200}"))
        .flatMap(runId -> PrivateFiles.list(folderOf(runId)).stream())
        .filter(Files::isDirectory)
        .flatMap(entity -> read(entity.resolve(RECORD)).stream())
        .sorted(Comparator.comparing(RunRecord::startedAt))
        .toList();
  }

  /** Streams a run's rejects, also while it is still writing them. */
  public RejectReader rejects(RunRecord record) {
    return new RejectReader(folderOf(record).resolve(REJECTS));
  }

  /** Waits until no other load has the turn of that table, on any server. */
  public FileLocks.Held awaitTurn(String table, Cancellation cancellation) {
    Path folder = root.resolve("locks");
    try {
      PrivateFiles.createFolders(folder);
      while (true) {
        Optional<FileLocks.Held> turn =
            FileLocks.tryLock(folder.resolve(StoredJson.digest(table) + ".lock"));
        if (turn.isPresent()) {
          return turn.get();
        }
        cancellation.pause(Duration.ofMillis(25));
      }
    } catch (IOException e) {
      throw failure("lock", folder, e);
    }
  }

  /** Removes the runs that finished before that moment, and returns how many. */
  public int purge(Instant before, Cancellation cancellation) {
    int purged = 0;
    try {
      for (String runId : runIds()) {
        cancellation.check();
        List<RunRecord> records = records(List.of(runId));
        if (!records.isEmpty()
            && records.stream()
                .map(record -> record.progress().finishedAt())
                .allMatch(end -> end != null && end.isBefore(before))
            && !LeaseFile.isLive(root, records.get(0).lease())) {
          // In one step, so that no reader finds half a run.
          Files.move(
              folderOf(runId),
              root.resolve(PURGED + UUID.randomUUID()),
              StandardCopyOption.ATOMIC_MOVE);
          purged++;
        }
      }
      for (Path folder : PrivateFiles.list(root)) {
        if (folder.getFileName().toString().startsWith(PURGED)) {
          MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
      }
    } catch (IOException e) {
      throw failure("purge", root, e);
    }
    return purged;
  }

  static FloeException failure(String verb, Path path, IOException cause) {
    // A JSON parser's message would quote the rejected values.
    String reason = cause instanceof JacksonException ? "it is damaged" : cause.toString();
    return new FloeException(
        ErrorCode.REPORT_FAILED,
        "Could not %s the run records at %s: %s".formatted(verb, path, reason),
        "Check that report.path is a folder that this user can read and write, with space left;"
            + " move a damaged run out of it");
  }

  /** An entity may be named after any table, so its name is escaped down to plain ASCII. */
  static String fileName(String entity) {
    String name = new PercentEscaper("-_.", false).escape(entity).replaceFirst("^\\.", "%2E");
    return name.length() > LONGEST_NAME
        ? name.substring(0, LONGEST_NAME) + "-" + StoredJson.digest(name)
        : name;
  }

  Path folderOf(String runId) {
    return root.resolve(RUN + runId);
  }

  Path folderOf(RunRecord record) {
    return folderOf(record.runId()).resolve(fileName(record.entity()));
  }

  private Optional<RunRecord> read(Path file) {
    try {
      RunRecord record = parse(file);
      if (record.progress().status() != RunStatus.RUNNING
          || LeaseFile.isLive(root, record.lease())) {
        return Optional.of(record);
      }
      // It may have ended by itself in between.
      RunRecord last = parse(file);
      return Optional.of(
          last.progress().status() == RunStatus.RUNNING
              ? last.died(
                  Files.getLastModifiedTime(file).toInstant().truncatedTo(ChronoUnit.MICROS))
              : last);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  private static RunRecord parse(Path file) throws IOException {
    return StoredJson.read(file, Files.readString(file), RunRecord.class);
  }
}
