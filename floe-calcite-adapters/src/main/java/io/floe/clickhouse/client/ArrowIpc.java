package io.floe.clickhouse.client;

import com.google.common.collect.Streams;
import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.Cleanup;
import io.floe.batch.NestedVectors;
import io.floe.type.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;

/** Writes batches as a whole Arrow stream, without the JVM flags that Arrow's own writer needs. */
public final class ArrowIpc implements AutoCloseable {
  private final BatchBuilder unpacked = new BatchBuilder();
  private final List<VectorSchemaRoot> roots = new ArrayList<>();

  /**
   * Borrows the batches, of which there is at least one, and takes all the memory that writing them
   * needs.
   */
  public ArrowIpc(List<Column> columns, List<Batch> batches) {
    List<Field> fields = columns.stream().map(NestedVectors::field).toList();
    try (Cleanup opening = new Cleanup()) {
      opening.own(unpacked);
      for (Batch batch : batches) {
        roots.add(
            new VectorSchemaRoot(
                fields,
                Streams.zip(
                        columns.stream(),
                        batch.vectors().stream(),
                        (column, vector) -> NestedVectors.unpack(column, vector, unpacked))
                    .toList(),
                batch.rows()));
      }
      opening.handOver();
    }
  }

  public static void write(List<Column> columns, Batch batch, OutputStream out) throws IOException {
    try (ArrowIpc stream = new ArrowIpc(columns, List.of(batch))) {
      stream.writeTo(out);
    }
  }

  @Override
  public void close() {
    unpacked.close();
  }

  public void writeTo(OutputStream out) throws IOException {
    WriteChannel channel = new CopyingChannel(out);
    MessageSerializer.serialize(channel, roots.get(0).getSchema());
    for (VectorSchemaRoot root : roots) {
      try (ArrowRecordBatch records = new VectorUnloader(root).getRecordBatch()) {
        MessageSerializer.serialize(channel, records);
      }
    }
    ArrowStreamWriter.writeEndOfStream(channel, IpcOption.DEFAULT);
  }

  /** The inherited method wraps native memory in a ByteBuffer, which takes --add-opens. */
  private static final class CopyingChannel extends WriteChannel {
    private final byte[] chunk = new byte[1 << 16];

    CopyingChannel(OutputStream out) {
      super(new StreamChannel(out));
    }

    @Override
    public void write(ArrowBuf buffer) throws IOException {
      for (long at = buffer.readerIndex(); at < buffer.writerIndex(); at += chunk.length) {
        int length = (int) Math.min(chunk.length, buffer.writerIndex() - at);
        buffer.getBytes(at, chunk, 0, length);
        write(ByteBuffer.wrap(chunk, 0, length));
      }
    }
  }

  /** Unlike {@code Channels.newChannel}, it writes an array whole instead of 8 KB at a time. */
  private record StreamChannel(OutputStream out) implements WritableByteChannel {
    @Override
    public int write(ByteBuffer bytes) throws IOException {
      int length = bytes.remaining();
      out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), length);
      bytes.position(bytes.limit());
      return length;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {
      // The stream is the HTTP client's.
    }
  }
}
