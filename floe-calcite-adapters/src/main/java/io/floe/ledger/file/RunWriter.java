package io.floe.ledger.file;

import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Writes one entity's record and report, and streams its rejects to disk. One thread uses it at a
 * time.
 */
public final class RunWriter implements AutoCloseable {
  private final Path folder;
  private final RejectLog rejected;
  private final RejectLog warned;

  RunWriter(Path folder) throws IOException {
    this.folder = folder;
    PrivateFiles.createFolders(folder);
    this.rejected = new RejectLog(folder.resolve(RunStore.REJECTS));
    this.warned = new RejectLog(folder.resolve("warned.jsonl"));
  }

  public void reject(RejectedRow row) {
    rejected.add(row);
  }

  /** Keeps a loaded row's errors, without its values, for the error file. */
  public void warn(long index, List<Violation> errors) {
    warned.add(new RejectedRow(index, errors, Map.of()));
  }

  public RejectReader rejectedRows() {
    return rejected.read();
  }

  public RejectReader warnedRows() {
    return warned.read();
  }

  /** Stores the record, after every reject so far. A durable one survives a loss of power. */
  public void write(RunRecord record, boolean durable) {
    rejected.flush(durable);
    store(RunStore.RECORD, durable, record);
  }

  public void write(Report report) {
    store(Report.FILE, false, report.toJson());
  }

  @Override
  public void close() {
    try (warned) {
      rejected.close();
    } catch (IOException e) {
      throw RunStore.failure("write", folder, e);
    }
  }

  private void store(String name, boolean durable, Object value) {
    try {
      PrivateFiles.writeJson(folder.resolve(name), durable, value);
    } catch (IOException e) {
      throw RunStore.failure("write", folder, e);
    }
  }
}
