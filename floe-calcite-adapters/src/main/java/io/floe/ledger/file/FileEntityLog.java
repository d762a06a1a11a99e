package io.floe.ledger.file;

import io.floe.batch.Cleanup;
import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import io.floe.ledger.EntityLog;
import io.floe.ledger.RejectReader;
import io.floe.ledger.Report;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One entity's folder in a run's folder. */
final class FileEntityLog implements EntityLog {
  /**
   * Room for the last record, which is given back just before that is written to a full disk. A
   * load that is over at once and logs no row needs none.
   */
  private static final String RESERVE = ".reserve";

  private static final int RESERVE_BYTES = 32 << 10;

  private final Path folder;
  private final RejectLog rejected;
  private final RejectLog warned;
  private boolean hasReserve;

  FileEntityLog(Path folder) throws IOException {
    this.folder = folder;
    PrivateFiles.createFolders(folder);

    this.rejected = new RejectLog(folder.resolve(FileLedger.REJECTS));
    this.warned = new RejectLog(folder.resolve("warned.jsonl"));
  }

  @Override
  public void reject(RejectedRow row) {
    reserve();
    rejected.add(row);
  }

  @Override
  public void warn(long index, List<Violation> errors) {
    reserve();
    warned.add(new RejectedRow(index, errors, Map.of()));
  }

  @Override
  public void discardRows() {
    rejected.delete();
    warned.delete();
  }

  @Override
  public void flush() {
    rejected.flush(false);
  }

  @Override
  public RejectReader rejectedRows() {
    return rejected.read();
  }

  @Override
  public RejectReader warnedRows() {
    return warned.read();
  }

  @Override
  public void writeProgress(RunRecord record) {
    reserve();
    rejected.flush(false);
    try {
      PrivateFiles.replaceUnlessBusy(folder.resolve(FileLedger.RECORD), record);
    } catch (IOException e) {
      throw FileLedger.failure("write", folder, e);
    }
  }

  @Override
  public void write(RunRecord record, boolean durable) {
    if (record.progress().status() == RunStatus.RUNNING) {
      rejected.flush(durable);
      store(FileLedger.RECORD, durable, record);
      return;
    }
    try (Cleanup outcome = new Cleanup()) {
      // Stored even if the last rejects cannot be.
      outcome.own(() -> storeOutcome(record, durable));
      outcome.own(() -> rejected.flush(durable));
    }
  }

  @Override
  public void write(Report report) {
    store(FileLedger.REPORT, false, report.toJson());
  }

  @Override
  public void close() {
    try (warned) {
      rejected.close();
    } catch (IOException e) {
      throw FileLedger.failure("write", folder, e);
    }
  }

  private void reserve() {
    if (!hasReserve) {
      try {
        PrivateFiles.replace(
            folder.resolve(RESERVE), false, out -> out.write(new byte[RESERVE_BYTES]));
      } catch (IOException e) {
        throw FileLedger.failure("write", folder, e);
      }
      hasReserve = true;
    }
  }

  private void storeOutcome(RunRecord record, boolean durable) {
    try {
      BusyFiles.patiently(folder, () -> Files.deleteIfExists(folder.resolve(RESERVE)));
    } catch (IOException e) {
      throw FileLedger.failure("write", folder, e);
    }
    store(FileLedger.RECORD, durable, record);
  }

  private void store(String name, boolean durable, Object value) {
    try {
      PrivateFiles.writeJson(folder.resolve(name), durable, value);
    } catch (IOException e) {
      throw FileLedger.failure("write", folder, e);
    }
  }
}
