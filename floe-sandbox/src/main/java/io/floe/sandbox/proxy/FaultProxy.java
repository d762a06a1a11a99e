package io.floe.sandbox.proxy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.Uninterruptibles;
import io.floe.sandbox.Loopback;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLServerSocket;

/** An HTTP proxy on loopback, in front of one server, that breaks the requests it is told to. */
public final class FaultProxy implements Closeable {
  private static final int IDLE_MILLIS = 15_000;
  private static final byte[] UNAVAILABLE =
      "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
          .getBytes(US_ASCII);

  private final URI server;
  private final ServerSocketFactory sockets;
  private final int port;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Phaser exchanges = new Phaser(1);
  private final List<ProxiedRequest> requests = new ArrayList<>();
  private volatile Script script = (index, request) -> Fault.NONE;
  private volatile Duration lateness = Duration.ZERO;
  private volatile ServerSocket listener;

  /** Decides on each request once it has been read, and may act on the world meanwhile. */
  @FunctionalInterface
  public interface Script {
    Fault on(int index, ProxiedRequest request) throws Exception;
  }

  public FaultProxy(URI server) throws IOException {
    this(server, ServerSocketFactory.getDefault());
  }

  /** With the sockets of an SSLContext, it puts TLS in front of the server. */
  public FaultProxy(URI server, ServerSocketFactory sockets) throws IOException {
    this.server = server;
    this.sockets = sockets;
    this.listener = listen(0);
    this.port = listener.getLocalPort();
  }

  public URI url() {
    return URI.create(
        (listener instanceof SSLServerSocket ? "https://" : "http://")
            + Loopback.HOST
            + ":"
            + port);
  }

  /** Counts requests from 0 again. */
  public synchronized void follow(Script next) {
    requests.clear();
    script = next;
  }

  /** Breaks the first request that holds the text. */
  public void breakOnce(String text, Fault fault) {
    AtomicBoolean done = new AtomicBoolean();
    follow(
        (index, request) -> request.contains(text) && !done.getAndSet(true) ? fault : Fault.NONE);
  }

  /** How long after its client has given up a stalled request goes on. */
  public void setLateness(Duration delay) {
    lateness = delay;
  }

  public synchronized List<ProxiedRequest> requests() {
    return List.copyOf(requests);
  }

  /** Stops listening for a while, so that the system refuses connections. */
  public void refuseFor(Duration time) throws IOException {
    listener.close();
    inBackground(
        () -> {
          Uninterruptibles.sleepUninterruptibly(time);
          listener = listen(port);
        });
  }

  /** Returns once no request is on its way any more. */
  public void awaitQuiet() {
    exchanges.arriveAndAwaitAdvance();
  }

  @Override
  public void close() throws IOException {
    threads.shutdown();
    listener.close();
  }

  private ServerSocket listen(int on) throws IOException {
    ServerSocket open = sockets.createServerSocket(on, 64, InetAddress.getLoopbackAddress());
    threads.execute(
        () -> {
          try {
            while (true) {
              Socket client = open.accept();
              inBackground(
                  () -> {
                    try (client) {
                      serve(client);
                    }
                  });
            }
          } catch (IOException closed) {
            // It no longer listens.
          }
        });
    return open;
  }

  private interface Exchange {
    void run() throws Exception;
  }

  private void inBackground(Exchange exchange) {
    exchanges.register();
    threads.execute(
        () -> {
          try {
            exchange.run();
          } catch (IOException hungUp) {
            // One side has gone, which the other now learns.
          } catch (Exception e) {
            throw new IllegalStateException(e);
          } finally {
            exchanges.arriveAndDeregister();
          }
        });
  }

  private void serve(Socket client) throws Exception {
    // A request that is cancelled early leaves a connection in the client's pool that sends
    // nothing.
    client.setSoTimeout(IDLE_MILLIS);
    ProxiedRequest request = ProxiedRequest.read(new BufferedInputStream(client.getInputStream()));
    client.setSoTimeout(0);
    Fault fault = script.on(note(request), request);
    if (fault == Fault.STALL) {
      awaitHangUp(client);
      Uninterruptibles.sleepUninterruptibly(lateness);
    }
    byte[] reply =
        fault == Fault.UNAVAILABLE ? UNAVAILABLE : forward(request, fault == Fault.CUT_BODY);
    client
        .getOutputStream()
        .write(
            switch (fault) {
              case NONE -> reply;
              case UNAVAILABLE, UNAVAILABLE_AFTERWARDS -> UNAVAILABLE;
              case CUT_REPLY -> Arrays.copyOf(reply, Math.max(0, reply.length - 8));
              case CUT_BODY, LOST_REPLY, STALL -> new byte[0];
            });
  }

  private synchronized int note(ProxiedRequest request) {
    requests.add(request);
    return requests.size() - 1;
  }

  private byte[] forward(ProxiedRequest request, boolean cut) throws IOException {
    try (Socket upstream = new Socket(server.getHost(), server.getPort())) {
      upstream.getOutputStream().write(request.toBytes(request.body().length() / (cut ? 2 : 1)));
      if (cut) {
        upstream.shutdownOutput();
      }
      return upstream.getInputStream().readAllBytes();
    }
  }

  private static void awaitHangUp(Socket client) {
    try {
      ByteStreams.exhaust(client.getInputStream());
    } catch (IOException reset) {
      // That is a hang-up too.
    }
  }
}
