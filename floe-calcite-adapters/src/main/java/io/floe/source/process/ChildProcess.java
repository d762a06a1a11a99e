package io.floe.source.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A parent's hold on one child, which serves one request at a time. */
final class ChildProcess implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofSeconds(60);
  private static final int POLL_MILLIS = 100;

  /** Longer than a child takes to end by itself. */
  private static final Duration END_LIMIT = Duration.ofSeconds(4);

  /**
   * The lines of a JVM's output that say why it ended. Any other may be a driver's, and hold a
   * value.
   */
  private static final Pattern REASON =
      Pattern.compile(
          "#  (SIG|EXCEPTION_)\\w+|# C  \\[.*|Error: .*|ERROR: ld\\.so: .*|.*: error while loading shared libraries: .*|Exception in thread \"main\" .*");

  private static final int MOST_REASONS = 3;

  private final String name;
  private final Redactor redactor;
  private final Process process;
  private final MessageChannel channel;
  private final Thread listener;
  private final List<String> reasons = new CopyOnWriteArrayList<>();
  private volatile boolean busy;

  /** Returns once the child has connected. */
  ChildProcess(ConnectionConfig.Odbc config, Redactor redactor) {
    this.name = config.name();
    this.redactor = redactor;
    String token = UUID.randomUUID().toString();
    try (ServerSocketChannel server = ServerSocketChannel.open();
        Cleanup starting = new Cleanup()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      process = ChildCommand.with(config.childEnvironment().orElseThrow()).start();
      starting.own(process::destroyForcibly);
      listener = new Thread(this::listen, "floe-child-output");
      listener.setDaemon(true);
      listener.start();
      process
          .getOutputStream()
          .write(
              MessageChannel.serialize(
                  Message.Setup.of(server.socket().getLocalPort(), token, config, redactor)));
      process.getOutputStream().flush();
      channel = accept(server.socket(), token);
      starting.handOver();
    } catch (IOException e) {
      throw notStarted(e.toString());
    }
  }

  void send(Message message) {
    busy = true;
    try {
      channel.send(message);
    } catch (IOException e) {
      throw ended();
    }
  }

  /** The next message that is no warning. It throws the child's failure. */
  Message receive(Execution execution) {
    return await(
        execution,
        () -> {
          Message message = channel.receive();
          for (; message instanceof Message.Warning warned; message = channel.receive()) {
            execution.warn(warned.warning());
          }
          if (message
              instanceof
              Message.Failure
                  failure) { // After any other failure, a call may still be blocked inside its
            // driver.
            busy = failure.error().code() != ErrorCode.SOURCE_FAILED;
            throw failure.error();
          }
          busy = !(message instanceof Message.Answer);
          return message;
        });
  }

  Batch receive(Message.Rows rows, Execution execution) {
    return await(execution, () -> channel.receive(rows, execution.allocator()));
  }

  /** Whether it can take a request. */
  boolean isFree() {
    return !busy && process.isAlive();
  }

  /** Has the child cancel its query and end, and kills one that does not. It does not wait. */
  @Override
  public void close() {
    busy = true;
    try (SocketChannel unused = channel.socket()) {
      process.getOutputStream().close();
    } catch (IOException e) {
      process.destroyForcibly();
    }
    var unused =
        process
            .onExit()
            .orTimeout(END_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
            .exceptionally(late -> process.destroyForcibly());
  }

  private interface Reading<T> {
    T read() throws IOException;
  }

  private <T> T await(Execution execution, Reading<T> reading) {
    try (Cancellation.Registration unused = execution.cancellation().onCancel(this::close)) {
      return reading.read();
    } catch (IOException e) {
      execution.cancellation().check();
      throw ended();
    }
  }

  /** Any local process may connect, so the first that knows the token is the child. */
  private MessageChannel accept(ServerSocket server, String token) throws IOException {
    server.setSoTimeout(POLL_MILLIS);
    for (Stopwatch waited = Stopwatch.createStarted();
        process.isAlive() && waited.elapsed().compareTo(START_LIMIT) < 0; ) {
      try (Cleanup unproven = new Cleanup()) {
        Socket socket = unproven.own(server.accept());
        socket.setSoTimeout((int) END_LIMIT.toMillis());
        if (MessageDigest.isEqual(
            socket.getInputStream().readNBytes(token.length()), token.getBytes(UTF_8))) {
          socket.setTcpNoDelay(true);
          unproven.handOver();
          return new MessageChannel(socket.getChannel());
        }
      } catch (SocketTimeoutException e) { // It is still starting.
      }
    }
    throw notStarted("it " + outcome());
  }

  private void listen() {
    try (BufferedReader output = process.inputReader()) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        Matcher reason = REASON.matcher(line);
        if (reasons.size() < MOST_REASONS && reason.lookingAt()) {
          reasons.add(reason.group().replaceFirst("^# (C )? ", ""));
        }
      }
    } catch (IOException e) { // It has been killed.
    }
  }

  private String outcome() {
    Uninterruptibles.joinUninterruptibly(listener, END_LIMIT);
    var unused =
        process
            .onExit()
            .completeOnTimeout(process, END_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
            .join();
    return (process.isAlive()
            ? "stopped answering"
            : "ended with the exit code " + process.exitValue())
        + (reasons.isEmpty() ? "" : " (" + redactor.redact(String.join(", ", reasons)) + ")");
  }

  private FloeException notStarted(String reason) {
    return new FloeException(
        ErrorCode.CONNECTION_FAILED,
        "The process for the driver of the connection %s could not be started: %s"
            .formatted(name, reason),
        "Check the connection's environment. The JVM must have its java launcher, and Floe JDBC must be a file of its own, not one inside another jar");
  }

  private FloeException ended() {
    busy = true;
    return new FloeException(
        ErrorCode.CONNECTION_LOST,
        "The process of the driver of the connection %s %s".formatted(name, outcome()),
        "Run the statement again, which starts another. If that ends too, update the driver",
        new DatabaseFault(0, true, ""));
  }
}
