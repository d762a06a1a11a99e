package io.floe.ledger.file;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JacksonException;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.PercentEscaper;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.config.FloeConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.ledger.Intent;
import io.floe.ledger.Ledger;
import io.floe.ledger.LoadKeyUse;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.ledger.StoredJson;
import io.floe.ledger.TargetId;
import io.floe.ledger.WatermarkState;
import java.io.File;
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
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The folder {@code report.path}, which any number of processes may share. docs/storage.md has its
 * layout.
 */
public record FileLedger(Path root) implements Ledger {
  static final String RECORD = "record.json";
  static final String REPORT = "run.json";
  static final String REJECTS = "rejected.jsonl";
  private static final String INTENTS = "intents";
  private static final String RUN = "run_";
  private static final String PURGED = ".purged_";
  private static final int LONGEST_NAME = 120;

  private record StoredWatermark(
      int formatVersion, String table, String entity, WatermarkState state) {}

  @Override
  public void checkWritable() {
    try {
      PrivateFiles.checkWritable(root);
    } catch (IOException e) {
      throw failure("write", root, e);
    }
  }

  @Override
  public List<String> runIds() {
    return PrivateFiles.list(root).stream()
        .map(folder -> folder.getFileName().toString())
        .filter(name -> name.startsWith(RUN))
        .map(name -> name.substring(RUN.length()))
        .toList();
  }

  @Override
  public RunLog newRun(String id, FloeConfig.Header config) {
    return new FileRunLog(this, config, id);
  }

  /** A folder with no record, such as one of Floe's own runs, is passed over. */
  @Override
  public List<RunRecord> records(Collection<String> runIds) {
    return runIds.stream()
        .filter(runId -> runId.matches("[\\w.-]{1,200}"))
        .flatMap(runId -> PrivateFiles.list(folderOf(runId)).stream())
        .filter(Files::isDirectory)
        .flatMap(entity -> read(entity.resolve(RECORD)).stream())
        .sorted(Comparator.comparing(RunRecord::startedAt))
        .toList();
  }

  @Override
  public RejectReader rejects(RunRecord record) {
    return new RejectFileReader(folderOf(record).resolve(REJECTS));
  }

  /** Tables of one name share a turn on every server, since two URLs may lead to the same one. */
  @Override
  public AutoCloseable awaitTurn(TargetId target, Cancellation cancellation) {
    Path folder = root.resolve("locks");
    try {
      PrivateFiles.createFolders(folder);
      while (true) {
        Optional<FileLocks.Held> turn =
            FileLocks.tryLock(folder.resolve(JsonFiles.digest(target.table()) + ".lock"));
        if (turn.isPresent()) {
          return turn.get();
        }
        cancellation.pause(Duration.ofMillis(25));
      }
    } catch (IOException e) {
      throw failure("lock", folder, e);
    }
  }

  @Override
  public OutstandingRejects outstanding() {
    return new OutstandingFiles(this);
  }

  @Override
  public int purge(Instant before, Cancellation cancellation) {
    int purged = 0;
    Set<String> unsettled = intents().stream().map(Intent::runId).collect(toSet());
    try {
      for (String runId : runIds()) {
        cancellation.check();
        List<RunRecord> records = records(List.of(runId));
        if (!records.isEmpty()
            && !unsettled.contains(runId)
            && records.stream()
                .map(record -> record.progress().finishedAt())
                .allMatch(end -> end != null && end.isBefore(before))
            && !LeaseFile.isLive(root, records.get(0).lease())
            // In one step, so that no reader finds half a run.
            && BusyFiles.unlessBusy(
                root,
                () ->
                    Files.move(
                        folderOf(runId),
                        root.resolve(PURGED + UUID.randomUUID()),
                        StandardCopyOption.ATOMIC_MOVE))) {
          purged++;
        }
      }
      for (Path folder : PrivateFiles.list(root)) {
        if (folder.getFileName().toString().startsWith(PURGED)) {
          BusyFiles.unlessBusy(
              folder,
              () -> {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
                return folder;
              });
        }
      }
    } catch (IOException e) {
      throw failure("purge", root, e);
    }
    return purged;
  }

  @Override
  public void sweep(Predicate<List<StagingRecord>> sweeper) {
    LeaseFile.sweep(root, sweeper);
  }

  @Override
  public void storeIntent(Intent intent) {
    JsonFiles.writeDurably(fileOf(intent), intent);
  }

  @Override
  public List<Intent> intents() {
    return PrivateFiles.list(root.resolve(INTENTS)).stream()
        .filter(file -> file.getFileName().toString().matches("[\\w-]+\\.json"))
        .flatMap(file -> JsonFiles.readIfPresent(file, Intent.class).stream())
        .toList();
  }

  @Override
  public void removeIntent(Intent intent) {
    try {
      BusyFiles.patiently(root, () -> Files.deleteIfExists(fileOf(intent)));
    } catch (IOException e) {
      throw failure("write", fileOf(intent), e);
    }
  }

  @Override
  public String locationOf(Intent intent) {
    return fileOf(intent).toString();
  }

  @Override
  public void settle(RunRecord record) {
    JsonFiles.writeDurably(folderOf(record).resolve(RECORD), record);
  }

  @Override
  public Optional<LoadKeyUse> loadKey(TargetId target, String key) {
    return new LoadKeyFile(root, target, key).lastUse();
  }

  @Override
  public void storeLoadKey(TargetId target, String key, String runId, TargetState state) {
    new LoadKeyFile(root, target, key).store(runId, state);
  }

  @Override
  public WatermarkState watermark(TargetId target, String entity) {
    return JsonFiles.readIfPresent(watermarkFile(target, entity), StoredWatermark.class)
        .map(StoredWatermark::state)
        .orElse(WatermarkState.NONE);
  }

  @Override
  public void storeWatermark(TargetId target, String entity, WatermarkState state) {
    JsonFiles.writeDurably(
        watermarkFile(target, entity),
        new StoredWatermark(StoredJson.FORMAT_VERSION, target.table(), entity, state));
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
    if (File.separatorChar == '\\'
        && name.matches(
            "(?i)(aux|con|nul|prn|(com|lpt)\\d)(\\..*)?")) { // Windows takes these for devices.
      return "%%%02X%s".formatted((int) name.charAt(0), name.substring(1));
    }
    if (name.equalsIgnoreCase(RunSummary.FILE)) { // That file stands beside the entities' folders.
      return name.replace(".", "%2E");
    }
    return name.length() > LONGEST_NAME
        ? name.substring(0, LONGEST_NAME) + "-" + JsonFiles.digest(name)
        : name;
  }

  Path folderOf(String runId) {
    return root.resolve(RUN + runId);
  }

  Path folderOf(RunRecord record) {
    Path run = folderOf(record.runId());
    // Format 1 also allows an entity's folder in the summary's place.
    return record.entity().equalsIgnoreCase(RunSummary.FILE)
            && Files.isDirectory(run.resolve(record.entity()))
        ? run.resolve(record.entity())
        : run.resolve(fileName(record.entity()));
  }

  private Path fileOf(Intent intent) {
    return root.resolve(INTENTS).resolve(intent.id() + ".json");
  }

  private Path watermarkFile(TargetId target, String entity) {
    String server = target.databaseUuid().orElse(target.url());
    return root.resolve("watermarks")
        .resolve(JsonFiles.digest(server, target.table(), entity) + ".json");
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
    return JsonFiles.read(file, PrivateFiles.read(file), RunRecord.class);
  }
}
