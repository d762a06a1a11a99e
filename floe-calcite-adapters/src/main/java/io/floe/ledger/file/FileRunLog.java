package io.floe.ledger.file;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.config.FloeConfig;
import io.floe.ledger.EntityLog;
import io.floe.ledger.Intent;
import io.floe.ledger.Ledger;
import io.floe.ledger.LoadKey;
import io.floe.ledger.OutstandingLog;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredWatermark;
import io.floe.ledger.TargetId;
import io.floe.ledger.WatermarkState;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run's folder, and the lease file that is locked while it lives. */
public final class FileRunLog implements RunLog {
  private final FileLedger ledger;
  private final FloeConfig.Header config;
  private final String id;
  private final String leaseName = UUID.randomUUID().toString();
  private @Nullable LeaseFile lease;
  private boolean hasFolder;
  private volatile boolean keepsStaging;

  FileRunLog(FileLedger ledger, FloeConfig.Header config, String id) {
    this.ledger = ledger;
    this.config = config;
    this.id = id;
  }

  @Override
  public String lease() {
    return leaseName;
  }

  @Override
  public synchronized EntityLog open(RunRecord record) {
    try {
      if (!hasFolder) {
        PrivateFiles.createFolders(ledger.root());
        claimId();
        hasFolder = true;
      }
      takeLease();
      return new FileEntityLog(ledger.folderOf(record));
    } catch (IOException e) {
      throw FileLedger.failure("write", ledger.root(), e);
    }
  }

  @Override
  public synchronized void note(StagingRecord table) {
    try {
      takeLease().note(table);
    } catch (IOException e) {
      throw FileLedger.failure("write", ledger.root(), e);
    }
  }

  @Override
  public void keep() {
    keepsStaging = true;
  }

  /** Tables of one name share a turn on every server, since two URLs may lead to the same one. */
  @Override
  public AutoCloseable awaitTurn(TargetId target, Cancellation cancellation) {
    Path folder = ledger.root().resolve("locks");
    try {
      PrivateFiles.createFolders(folder);
      while (true) {
        Optional<FileLocks.Held> turn =
            FileLocks.tryLock(folder.resolve(StoredJson.digest(target.table()) + ".lock"));
        if (turn.isPresent()) {
          return turn.get();
        }
        cancellation.pause(Duration.ofMillis(25));
      }
    } catch (IOException e) {
      throw FileLedger.failure("lock", folder, e);
    }
  }

  @Override
  public void sweep(boolean thoroughly, Predicate<List<StagingRecord>> sweeper) {
    LeaseFile.sweep(ledger.root(), sweeper);
  }

  @Override
  public List<Intent> intents() {
    return ledger.intents();
  }

  @Override
  public void storeIntent(Intent intent) {
    JsonFiles.writeDurably(ledger.fileOf(intent), intent);
  }

  @Override
  public void removeIntent(Intent intent) {
    Path file = ledger.fileOf(intent);
    try {
      BusyFiles.patiently(file, () -> Files.deleteIfExists(file));
    } catch (IOException e) {
      throw FileLedger.failure("write", file, e);
    }
  }

  @Override
  public void settle(RunRecord record) {
    JsonFiles.writeDurably(ledger.folderOf(record).resolve(FileLedger.RECORD), record);
  }

  @Override
  public void storeLoadKey(LoadKey key) {
    JsonFiles.writeDurably(ledger.fileOf(key), key);
  }

  @Override
  public void storeWatermark(TargetId target, String entity, WatermarkState state) {
    JsonFiles.writeDurably(
        ledger.watermarkFile(target, entity), new StoredWatermark(target, entity, state));
  }

  @Override
  public OutstandingLog outstanding() {
    return new OutstandingFiles(ledger);
  }

  @Override
  public synchronized void end(List<RunRecord> records) {
    LeaseFile held = lease;
    lease = null;
    if (held == null) {
      return;
    }
    try (Closeable unused = () -> held.end(keepsStaging)) {
      if (hasFolder) {
        new ReportFiles(ledger.root()).writeSummary(config, records);
      }
    } catch (IOException e) {
      throw FileLedger.failure("write", ledger.root(), e);
    }
  }

  private LeaseFile takeLease() throws IOException {
    if (lease == null) {
      lease = new LeaseFile(ledger.root(), leaseName);
    }
    return lease;
  }

  private void claimId() throws IOException {
    try {
      PrivateFiles.createNewFolder(ledger.folderOf(id));
    } catch (FileAlreadyExistsException e) {
      throw Ledger.idTaken(id);
    }
  }
}
