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
import java.util.OptionalInt;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;

/**
 * An HTTP proxy on loopback that breaks or rewrites the requests it is told to. In front of several
 * servers it is a balancer that takes them in turn, and the path {@code /n} leads to the n-th
 * alone. Whatever a request names, it goes to no other server.
 */
public final class FaultProxy implements Closeable {
  private static final int IDLE_MILLIS = 15_000;
  private static final Pattern CHOSEN = Pattern.compile("^(\\w+ )/(\\d)/?(?=[? ])");

  private final List<URI> servers;
  private final AtomicInteger turn = new AtomicInteger();
  private final ServerSocketFactory sockets;
  private final int port;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Phaser exchanges = new Phaser(1);
  private final List<ProxiedRequest> requests = new ArrayList<>();
  private volatile Script script = (index, request) -> Fault.NONE;
  private volatile UnaryOperator<String> rewriting = UnaryOperator.identity();
  private volatile int requestsPerTurn = 1;
  private volatile Duration lateness = Duration.ZERO;
  private volatile boolean checksClients;
  private volatile ServerSocket listener;

  /** Decides on each request once it has been read, and may act on the world meanwhile. */
  @FunctionalInterface
  public interface Script {
    Fault on(int index, ProxiedRequest request) throws Exception;
  }

  public FaultProxy(URI server) throws IOException {
    this(List.of(server));
  }

  public FaultProxy(List<URI> servers) throws IOException {
    this(servers, ServerSocketFactory.getDefault());
  }

  /** With the sockets of an SSLContext, it puts TLS in front of the server. */
  public FaultProxy(List<URI> servers, ServerSocketFactory sockets) throws IOException {
    this.servers = servers;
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

  /**
   * Has the server get each statement as the function returns it. Scripts see it as it was sent.
   */
  public void rewrite(UnaryOperator<String> statements) {
    rewriting = statements;
  }

  /** How many requests a balancer sends to one server before it takes the next. */
  public void setRequestsPerTurn(int count) {
    turn.set(0);
    requestsPerTurn = count;
  }

  /** The place of the server that a request's path chooses, if it does. */
  public static OptionalInt serverOf(ProxiedRequest request) {
    Matcher chosen = CHOSEN.matcher(request.head());
    return chosen.find() ? OptionalInt.of(Integer.parseInt(chosen.group(2))) : OptionalInt.empty();
  }

  /** For a proxy with TLS: whether a client must show a certificate. */
  public void setChecksClients(boolean checks) {
    checksClients = checks;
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
              // Not on the listener, which has made this socket's settings before it began to wait.
              if (checksClients) {
                ((SSLSocket) client).setNeedClientAuth(true);
              }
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
    if (request.head().startsWith("CONNECT ") && fault == Fault.NONE) {
      tunnel(client);
      return;
    }
    byte[] reply = fault.reachesServer() ? forward(request, fault == Fault.CUT_BODY) : new byte[0];
    client
        .getOutputStream()
        .write(
            switch (fault) {
              case NONE -> reply;
              case UNAVAILABLE, UNAVAILABLE_AFTERWARDS -> status(503);
              case UNAUTHORIZED -> status(401);
              case FORBIDDEN -> status(403);
              case TOO_LARGE -> status(413);
              case CUT_REPLY -> Arrays.copyOf(reply, Math.max(0, reply.length - 8));
              case CUT_BODY, LOST_REPLY, STALL -> new byte[0];
            });
  }

  private static byte[] status(int code) {
    return ("HTTP/1.1 " + code + " Refused\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        .getBytes(US_ASCII);
  }

  private void tunnel(Socket client) throws IOException {
    try (Socket upstream = new Socket(servers.get(0).getHost(), servers.get(0).getPort())) {
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
      inBackground(() -> client.getInputStream().transferTo(upstream.getOutputStream()));
      upstream.getInputStream().transferTo(client.getOutputStream());
    }
  }

  private synchronized int note(ProxiedRequest request) {
    requests.add(request);
    return requests.size() - 1;
  }

  private byte[] forward(ProxiedRequest sent, boolean cut) throws IOException {
    URI server =
        servers.get(
            serverOf(sent)
                .orElseGet(() -> turn.getAndIncrement() / requestsPerTurn % servers.size()));
    // A client that knows it for a proxy puts the server's URL before the path.
    String head =
        CHOSEN.matcher(sent.head()).replaceFirst("$1/").replaceFirst("^(\\w+ )http://[^/]+", "$1");
    ProxiedRequest request = new ProxiedRequest(head, sent.body()).rewritten(rewriting);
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
