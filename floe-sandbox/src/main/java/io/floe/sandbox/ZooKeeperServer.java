package io.floe.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Closer;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** Debian's ZooKeeper, on loopback. */
public final class ZooKeeperServer implements Closeable {
  private final ScratchFolder folder;
  private final int port;
  private final Process process;

  private ZooKeeperServer() throws IOException {
    folder = ScratchFolder.create("zookeeper");
    port = Loopback.freePort();
    Files.writeString(
        folder.path().resolve("zoo.cfg"),
        "dataDir=%s\nclientPortAddress=%s\nclientPort=%s\nadmin.enableServer=false\nforceSync=no\npreAllocSize=1024\n"
            .formatted(folder.path(), Loopback.HOST, port));
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                "/usr/share/java/zookeeper.jar",
                "org.apache.zookeeper.server.ZooKeeperServerMain",
                "zoo.cfg")
            .directory(folder.path().toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.path().resolve("log").toFile())
            .start();
  }

  /** Returns once it serves. It goes to the owner. */
  public static ZooKeeperServer start(Closer owner) throws IOException {
    ZooKeeperServer server = owner.register(new ZooKeeperServer());
    Startup.await(
        "ZooKeeper", server.process::isAlive, server.folder.path().resolve("log"), server::probe);
    return server;
  }

  /** What a ClickHouse server's configuration needs to use it. */
  public String xml() {
    return "<zookeeper><node><host>%s</host><port>%s</port></node></zookeeper>"
        .formatted(Loopback.HOST, port);
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    folder.close();
  }

  /** The port opens before sessions are served. */
  private void probe() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(2000);
      socket.getOutputStream().write("srvr".getBytes(UTF_8));
      if (!new String(socket.getInputStream().readAllBytes(), UTF_8).contains("Mode:")) {
        throw new IOException("not serving yet");
      }
    }
  }
}
