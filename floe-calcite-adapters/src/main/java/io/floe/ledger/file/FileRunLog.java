package io.floe.ledger.file;

import io.floe.clickhouse.staging.StagingRecord;
import io.floe.config.FloeConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.EntityLog;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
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
    if (Files.exists(ledger.folderOf(id))) {
      throw idTaken();
    }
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

  @Override
  public synchronized void end(List<RunRecord> records) {
    LeaseFile held = lease;
    lease = null;
    if (held == null) {
      return;
    }
    try (Closeable unused = () -> held.end(keepsStaging)) {
      if (hasFolder) {
        PrivateFiles.writeJson(
            ledger.folderOf(id).resolve(RunSummary.FILE),
            false,
            RunSummary.of(config, ledger, records));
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
      throw idTaken();
    }
  }

  private FloeException idTaken() {
    return new FloeException(
        ErrorCode.RUN_ID_TAKEN,
        "The run id " + id + " is already on record",
        "Choose another, or leave floe.run_id out; floe.load_key is what makes a load happen once");
  }
}
