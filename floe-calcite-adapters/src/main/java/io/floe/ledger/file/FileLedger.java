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
import io.floe.ledger.Intent;
import io.floe.ledger.Ledger;
import io.floe.ledger.LoadKey;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredWatermark;
import io.floe.ledger.TargetId;
import io.floe.ledger.WatermarkState;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLWarning;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The folder {@code report.path}, which any number of processes may share. docs/storage.md has its
 * layout.
 */
public record FileLedger(Path root) implements Ledger {
  static final String RECORD = "record.json";
  static final String REPORT = "run.json";
  static final String REJECTS = "rejected.jsonl";
  private static final String INTENTS = "intents";
  private static final String KEYS = "keys";
  private static final String WATERMARKS = "watermarks";
  private static final String RUN = "run_";
  private static final String PURGED = ".purged_";
  private static final int LONGEST_NAME = 120;

  @Override
  public void checkWritable() {
    try {
      PrivateFiles.checkWritable(root);
    } catch (IOException e) {
      throw failure("write", root, e);
    }
  }

  @Override
  public void checkUnused(String runId) {
    if (Files.exists(folderOf(runId))) {
      throw Ledger.idTaken(runId);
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
        .flatMap(this::recordsOf)
        .sorted(Comparator.comparing(RunRecord::startedAt))
        .toList();
  }

  @Override
  public RejectReader rejects(RunRecord record) {
    return new RejectFileReader(folderOf(record).resolve(REJECTS));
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
        // A run of many entities that is still to be kept is told by its first record.
        if (recordsOf(runId).limit(1).anyMatch(record -> !record.hasFinishedBefore(before))) {
          continue;
        }
        List<RunRecord> records = records(List.of(runId));
        if (!records.isEmpty()
            && !unsettled.contains(runId)
            && records.stream().allMatch(record -> record.hasFinishedBefore(before))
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
  public Instant now() {
    return Instant.now();
  }

  @Override
  public int importFolder(Path folder, Consumer<SQLWarning> warnings) {
    throw new FloeException(
        ErrorCode.INVALID_STATEMENT,
        "floe.import_ledger copies a folder into a ledger in ClickHouse, and this file names none",
        "Add report.clickhouse to the configuration");
  }

  /** A run lives as long as its process. */
  @Override
  public boolean deadRunsMayWake() {
    return false;
  }

  @Override
  public LoadKey loadKey(String table, String key) {
    LoadKey unused = LoadKey.unused(table, key);
    return JsonFiles.readIfPresent(fileOf(unused), LoadKey.class).orElse(unused);
  }

  @Override
  public String locationOf(LoadKey key) {
    return fileOf(key).toString();
  }

  @Override
  public String locationOf(Intent intent) {
    return fileOf(intent).toString();
  }

  @Override
  public WatermarkState watermark(TargetId target, String entity) {
    return JsonFiles.readIfPresent(watermarkFile(target, entity), StoredWatermark.class)
        .map(StoredWatermark::state)
        .orElse(WatermarkState.NONE);
  }

  public List<Intent> intents() {
    return List.copyOf(JsonFiles.readAll(root.resolve(INTENTS), Intent.class).values());
  }

  public Collection<LoadKey> loadKeys() {
    return JsonFiles.readAll(root.resolve(KEYS), LoadKey.class).values();
  }

  /** By {@link StoredWatermark#idOf}. */
  public Map<String, StoredWatermark> watermarks() {
    return JsonFiles.readAll(root.resolve(WATERMARKS), StoredWatermark.class);
  }

  /** The staging tables of each run that has died or has kept them. */
  public List<List<StagingRecord>> leftovers() {
    List<List<StagingRecord>> all = new ArrayList<>();
    LeaseFile.sweep(
        root,
        tables -> {
          all.add(tables);
          return false;
        });
    return all;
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
        ? name.substring(0, LONGEST_NAME) + "-" + StoredJson.digest(name)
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

  Path fileOf(Intent intent) {
    return root.resolve(INTENTS).resolve(intent.id() + ".json");
  }

  Path fileOf(LoadKey key) {
    return root.resolve(KEYS).resolve(key.id() + ".json");
  }

  Path watermarkFile(TargetId target, String entity) {
    return root.resolve(WATERMARKS).resolve(StoredWatermark.idOf(target, entity) + ".json");
  }

  private Stream<RunRecord> recordsOf(String runId) {
    return PrivateFiles.list(folderOf(runId)).stream()
        .filter(Files::isDirectory)
        .flatMap(entity -> read(entity.resolve(RECORD)).stream());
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
    return StoredJson.read(file, PrivateFiles.read(file), RunRecord.class);
  }
}
