package io.floe.ledger.file;

import com.fasterxml.jackson.databind.ObjectWriter;
import io.floe.batch.RejectedRow;
import io.floe.ledger.RejectReader;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredReject;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Appends rows that broke a rule to a file, one JSON line each. The file is made with the first
 * row.
 */
final class RejectLog implements Closeable {
  private static final ObjectWriter LINE = StoredJson.MAPPER.writerFor(StoredReject.class);

  private final Path file;
  private @Nullable FileChannel channel;
  private OutputStream lines = OutputStream.nullOutputStream();

  RejectLog(Path file) {
    this.file = file;
  }

  void add(RejectedRow row) {
    try {
      if (channel == null) {
        channel = PrivateFiles.create(file);
        lines = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
      }
      lines.write(LINE.writeValueAsBytes(StoredReject.of(row)));
      lines.write('\n');
    } catch (IOException e) {
      throw FileLedger.failure("write", file, e);
    }
  }

  void flush(boolean durable) {
    try {
      lines.flush();
      if (durable && channel != null) {
        channel.force(false);
      }
    } catch (IOException e) {
      throw FileLedger.failure("write", file, e);
    }
  }

  void delete() {
    try {
      close();
      BusyFiles.patiently(file, () -> Files.deleteIfExists(file));
    } catch (IOException e) {
      throw FileLedger.failure("write", file, e);
    }
  }

  RejectReader read() {
    flush(false);
    return new RejectFileReader(file);
  }

  @Override
  public void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }
}
