package io.floe.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

/** Forwards a loopback port, and can cut or freeze its connections when some text passes. */
public final class TcpProxy implements Closeable {
  private final ServerSocket listener = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private final AtomicReference<Map.Entry<String, Runnable>> trigger = new AtomicReference<>();
  private volatile CountDownLatch flowing = new CountDownLatch(0);

  /** With several ports it is a balancer, which takes them in turn for each connection. */
  public TcpProxy(int... ports) throws IOException {
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server =
                new Socket(InetAddress.getLoopbackAddress(), ports[accepted() % ports.length]);
            sockets.addAll(List.of(client, server));
            inBackground(() -> pump(client, server));
            inBackground(() -> pump(server, client));
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** How many connections it has been given. */
  public int accepted() {
    return sockets.size() / 2;
  }

  /** Acts once, before the first bytes that hold the text go on. */
  public void before(String text, Runnable action) {
    trigger.set(Map.entry(text, action));
  }

  /** Nothing passes any more, and no connection ends. */
  public void freeze() {
    flowing = new CountDownLatch(1);
  }

  /** Ends its connections. New ones work again. */
  public void cut() {
    for (Socket socket : sockets) {
      try {
        socket.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    flowing.countDown();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private void pump(Socket from, Socket to) throws IOException {
    try (to) {
      to.setTcpNoDelay(true);
      byte[] bytes = new byte[1 << 16];
      for (int length = from.getInputStream().read(bytes);
          length >= 0;
          length = from.getInputStream().read(bytes)) {
        Map.Entry<String, Runnable> due = trigger.get();
        if (due != null
            && new String(bytes, 0, length, ISO_8859_1).contains(due.getKey())
            && trigger.compareAndSet(due, null)) {
          due.getValue().run();
        }
        Uninterruptibles.awaitUninterruptibly(flowing);
        to.getOutputStream().write(bytes, 0, length);
      }
    }
  }

  private interface Step {
    void run() throws IOException;
  }

  private static void inBackground(Step step) {
    Thread thread =
        new Thread(
            () -> {
              try {
                step.run();
              } catch (IOException closed) {
                // One side has gone.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
