package io.floe.source.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.error.Redactor;
import io.floe.source.driver.VendorList;
import io.floe.source.odbc.InProcessDriver;
import io.floe.source.odbc.OdbcDriver;
import io.floe.source.odbc.OdbcRequest;
import io.floe.source.vendor.Vendors;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The child process: it answers its parent's requests with a driver of its own, and ends with its
 * standard input.
 */
final class ChildMain {
  /** How long a driver has to stop its query and to log out. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final MessageChannel parent;
  private final OdbcDriver driver;

  /** It also cancels a request that is still being read, whose query would outlive the process. */
  private final Cancellation ending = new Cancellation();

  private ChildMain(MessageChannel parent, OdbcDriver driver) {
    this.parent = parent;
    this.driver = driver;
  }

  public static void main(String[] arguments) throws IOException {
    // A JVM's own exit waits for the system's loader, inside which a driver may hang.
    Function exit = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME).getFunction("_exit");
    Message.Setup setup = (Message.Setup) MessageChannel.deserialize(System.in);
    MessageChannel parent =
        new MessageChannel(
            SocketChannel.open(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), setup.port())));
    parent.socket().setOption(StandardSocketOptions.TCP_NODELAY, true);
    parent.write(ByteBuffer.wrap(setup.token().getBytes(UTF_8)));
    // The parent writes all SQL, so no dialect is needed here.
    VendorList vendors =
        Vendors.all(
            product -> {
              throw new UnsupportedOperationException();
            });
    ChildMain child =
        new ChildMain(
            parent, new InProcessDriver(setup.config(), new Redactor(setup.secrets()), vendors));
    Thread serving = new Thread(child::serve, "floe-serve");
    serving.start();
    try { // The system closes this pipe however the parent ends.
      ByteStreams.exhaust(System.in);
      child.ending.cancel();
      parent.socket().close();
      Uninterruptibles.joinUninterruptibly(serving, GRACE);
    } finally {
      exit.invokeVoid(new Object[] {0});
    }
  }

  private void serve() {
    try (driver;
        SocketChannel unused = parent.socket()) {
      while (true) {
        parent.send(answer((Message.Request) parent.receive()));
      }
    } catch (IOException e) { // The parent has closed it, or has died.
    }
  }

  private Message answer(Message.Request request) throws IOException {
    Cancellation current = new Cancellation();
    Queue<SQLWarning> warnings = new ConcurrentLinkedQueue<>();
    try (Cancellation.Registration unused = ending.onCancel(current::cancel);
        Execution execution = new Execution(current, request.limits(), warnings::add)) {
      try {
        if (request instanceof Message.Read read) {
          sendRows(read.rows(), warnings, execution);
        }
        return new Message.Answer(
            request instanceof Message.Identify ? driver.identify(execution) : null,
            request instanceof Message.Describe describe
                ? driver.describe(describe.query(), execution)
                : List.of());
      } catch (RuntimeException | Error e) {
        return new Message.Failure(execution.explain(e));
      }
    }
  }

  private void sendRows(OdbcRequest request, Queue<SQLWarning> warnings, Execution execution)
      throws IOException {
    try (BatchStream rows = driver.read(request, execution)) {
      send(warnings);
      parent.send(new Message.Started());
      while (true) {
        try (Batch batch = rows.next()) {
          send(warnings);
          if (batch == null) {
            parent.send(new Message.Ended());
            var unused = parent.receive();
            return;
          }
          parent.send(batch);
        }
      }
    }
  }

  private void send(Queue<SQLWarning> warnings) throws IOException {
    while (!warnings.isEmpty()) {
      parent.send(new Message.Warning(warnings.remove()));
    }
  }
}
