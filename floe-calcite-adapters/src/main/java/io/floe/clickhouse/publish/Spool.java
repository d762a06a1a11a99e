package io.floe.clickhouse.publish;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.ByteStreams;
import io.floe.batch.Batch;
import io.floe.clickhouse.client.ArrowIpc;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * A temporary file of batches, as the bytes that will be sent. It is deleted when the process ends,
 * however that happens.
 */
final class Spool implements AutoCloseable {
  private final FileChannel file;

  /** Where one batch stands in the file. */
  record Entry(long start, long length, HashCode digest) {}

  Spool() {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("floe-spool-", ".arrows"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  Entry add(List<Column> columns, Batch batch, HashFunction hash) {
    try {
      long start = file.position();
      HashingOutputStream out = new HashingOutputStream(hash, Channels.newOutputStream(file));
      ArrowIpc.write(columns, batch, out);
      return new Entry(start, file.position() - start, out.hash());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void copy(Entry entry, OutputStream out) throws IOException {
    ByteStreams.limit(Channels.newInputStream(file.position(entry.start)), entry.length)
        .transferTo(out);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static FloeException failure(IOException cause) {
    return new FloeException(
        ErrorCode.SPOOL_FAILED,
        "Could not write the spool file in " + System.getProperty("java.io.tmpdir") + ": " + cause,
        "Free space there, or point java.io.tmpdir at a folder that can hold the whole load");
  }
}
