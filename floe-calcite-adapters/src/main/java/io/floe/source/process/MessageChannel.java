package io.floe.source.process;

import com.sun.jna.Pointer;
import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.VectorEncoding;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/**
 * One end of the socket between a parent and its child. Standard output would not do, since drivers
 * print to it.
 */
record MessageChannel(SocketChannel socket) {
  static byte[] serialize(Message message) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(message);
    }
    return bytes.toByteArray();
  }

  static Message deserialize(InputStream bytes) throws IOException {
    ObjectInputStream in = new ObjectInputStream(bytes);
    in.setObjectInputFilter(ObjectInputFilter.Config.createFilter("io.floe.**;java.**;!*"));
    try {
      return (Message) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  void send(Message message) throws IOException {
    byte[] bytes = serialize(message);
    write(ByteBuffer.allocate(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes).flip());
  }

  Message receive() throws IOException {
    return deserialize(
        new ByteArrayInputStream(read(ByteBuffer.wrap(read(Integer.BYTES)).getInt())));
  }

  /** The batch stays the caller's. */
  void send(Batch batch) throws IOException {
    send(new Message.Rows(batch.vectors().stream().map(VectorEncoding::of).toList()));
    try (ArrowRecordBatch records =
        new ArrowRecordBatch(
            batch.rows(),
            batch.vectors().stream()
                .map(vector -> new ArrowFieldNode(batch.rows(), vector.getNullCount()))
                .toList(),
            batch.vectors().stream()
                .flatMap(vector -> vector.getFieldBuffers().stream())
                .toList())) {
      MessageSerializer.serialize(
          new WriteChannel(socket) {
            @Override
            public void write(ArrowBuf buffer) throws IOException {
              write(view(buffer.memoryAddress() + buffer.readerIndex(), buffer.readableBytes()));
            }
          },
          records);
    }
  }

  /** The batch that a message has announced. */
  Batch receive(Message.Rows rows, BufferAllocator allocator) throws IOException {
    ReadChannel in =
        new ReadChannel(socket) {
          @Override
          public long readFully(ArrowBuf buffer, long length) throws IOException {
            int count = readFully(view(buffer.memoryAddress(), length));
            buffer.writerIndex(count);
            return count;
          }
        };
    try (ArrowRecordBatch records = MessageSerializer.deserializeRecordBatch(in, allocator);
        BatchBuilder batch = new BatchBuilder()) {
      int next = 0;
      for (int column = 0; column < rows.encodings().size(); column++) {
        VectorEncoding encoding = rows.encodings().get(column);
        int buffers = encoding.isBytes() ? 3 : 2;
        batch
            .add(encoding.newVector(allocator))
            .loadFieldBuffers(
                records.getNodes().get(column), records.getBuffers().subList(next, next + buffers));
        next += buffers;
      }
      return batch.finish(records.getLength());
    }
  }

  void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      socket.write(bytes);
    }
  }

  private byte[] read(int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (socket.read(bytes) < 0) {
        throw new EOFException();
      }
    }
    return bytes.array();
  }

  /** Arrow's own view of its memory takes --add-opens. */
  private static ByteBuffer view(long address, long length) {
    return length == 0 ? ByteBuffer.allocate(0) : new Pointer(address).getByteBuffer(0, length);
  }
}
