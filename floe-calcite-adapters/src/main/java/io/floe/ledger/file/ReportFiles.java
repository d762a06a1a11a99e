package io.floe.ledger.file;

import io.floe.config.FloeConfig;
import io.floe.ledger.Report;
import io.floe.ledger.RunRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Writes Floe's JSON reports into a folder, whether or not that is the ledger too. */
public record ReportFiles(Path root) {
  public void checkWritable() {
    new FileLedger(root).checkWritable();
  }

  public void write(Report report) {
    write(new FileLedger(root).folderOf(report.record()), FileLedger.REPORT, report.toJson());
  }

  /** The run has at least one record. */
  public void writeSummary(FloeConfig.Header config, List<RunRecord> records) {
    FileLedger layout = new FileLedger(root);
    write(
        layout.folderOf(records.get(0).runId()),
        RunSummary.FILE,
        RunSummary.of(config, layout, records));
  }

  private static void write(Path folder, String name, Object report) {
    try {
      PrivateFiles.createFolders(folder);
      PrivateFiles.writeJson(folder.resolve(name), false, report);
    } catch (IOException e) {
      throw FileLedger.failure("write", folder, e);
    }
  }
}
