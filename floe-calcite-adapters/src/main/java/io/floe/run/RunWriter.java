package io.floe.run;

import com.fasterxml.jackson.databind.ObjectWriter;
import io.floe.batch.RejectedRow;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Writes one run's record and streams its rejects to disk. One thread uses it at a time. */
public final class RunWriter implements AutoCloseable {
  private static final ObjectWriter LINE = StoredJson.MAPPER.writerFor(StoredReject.class);

  private final Path folder;
  private final FileChannel rejectsFile;
  private final OutputStream rejects;

  RunWriter(Path folder) throws IOException {
    this.folder = folder;
    PrivateFiles.createFolders(folder);
    this.rejectsFile = PrivateFiles.create(folder.resolve(RunStore.REJECTS));
    this.rejects = new BufferedOutputStream(Channels.newOutputStream(rejectsFile), 1 << 16);
  }

  public void reject(RejectedRow row) {
    try {
      rejects.write(
          LINE.writeValueAsBytes(
              new StoredReject(row.index(), RunStore.now(), row.errors(), row.values())));
      rejects.write('\n');
    } catch (IOException e) {
      throw RunStore.failure("write", folder, e);
    }
  }

  /** Stores the record, after every reject so far. Past its start, a run is forced to disk. */
  public void write(RunRecord record) {
    boolean durable = !record.progress().equals(RunRecord.Progress.STARTED);
    try {
      rejects.flush();
      if (durable && rejectsFile.size() > 0) {
        rejectsFile.force(false);
      }
      PrivateFiles.replace(
          folder.resolve(RunStore.RECORD),
          StoredJson.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(record),
          durable);
    } catch (IOException e) {
      throw RunStore.failure("write", folder, e);
    }
  }

  @Override
  public void close() {
    try {
      rejectsFile.close();
    } catch (IOException e) {
      throw RunStore.failure("write", folder, e);
    }
  }
}
