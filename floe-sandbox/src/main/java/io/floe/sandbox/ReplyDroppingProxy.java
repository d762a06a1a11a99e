package io.floe.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * A TCP proxy on loopback that loses replies. It passes on each request that holds a marker, waits
 * until the server starts to answer, and hangs up.
 */
public final class ReplyDroppingProxy implements Closeable {
  private final URI server;
  private final String marker;
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicInteger dropped = new AtomicInteger();

  public ReplyDroppingProxy(URI server, String marker) throws IOException {
    this.server = server;
    this.marker = marker;
    this.listener = new ServerSocket(0, 16, InetAddress.getLoopbackAddress());
    threads.execute(this::accept);
  }

  public URI url() {
    return URI.create("http://" + Loopback.HOST + ":" + listener.getLocalPort());
  }

  /** How many replies were lost. */
  public int dropped() {
    return dropped.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdown();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket upstream = new Socket(server.getHost(), server.getPort());
        sockets.addAll(List.of(client, upstream));
        AtomicBoolean marked = new AtomicBoolean();
        threads.execute(
            () ->
                pump(
                    client,
                    upstream,
                    request -> {
                      marked.compareAndSet(false, request.contains(marker));
                      return true;
                    }));
        threads.execute(
            () ->
                pump(
                    upstream,
                    client,
                    reply -> {
                      dropped.addAndGet(marked.get() ? 1 : 0);
                      return !marked.get();
                    }));
      }
    } catch (IOException closed) {
      // The proxy was closed.
    }
  }

  /** Copies until either side ends, or a piece must not pass. */
  private static void pump(Socket from, Socket to, Predicate<String> passes) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      for (int length = from.getInputStream().read(buffer);
          length >= 0 && passes.test(new String(buffer, 0, length, ISO_8859_1));
          length = from.getInputStream().read(buffer)) {
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException closed) {
      // The other direction has hung up.
    }
  }
}
