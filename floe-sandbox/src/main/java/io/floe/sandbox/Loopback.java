package io.floe.sandbox;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The only address that the sandbox's servers listen on. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private Loopback() {}

  /** A port that nothing listens on at this moment. */
  public static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }
}
