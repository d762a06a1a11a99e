package io.floe.jdbc;

import com.google.common.base.Preconditions;
import com.sun.management.UnixOperatingSystemMXBean;
import io.floe.sandbox.PostgresServer;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Connects, queries, abandons the result and closes, and prints what its JVM holds before and
 * after.
 */
final class LeakProgram {

  /** A cycle takes the next of these. SQLite's are the cheapest by far, so it has the most. */
  private static final List<String> QUERIES =
      Stream.of(
              Collections.nCopies(2, "SELECT * FROM pg.t"),
              List.of("SELECT * FROM jdbc_pg.t"),
              Collections.nCopies(3, "SELECT * FROM ch.t"),
              Collections.nCopies(13, "SELECT * FROM lite.t"),
              List.of("SELECT t.id FROM lite.t JOIN pg.zero ON t.id > zero.id"))
          .flatMap(List::stream)
          .toList();

  private LeakProgram() {}

  public static void main(String[] arguments) throws Exception {
    PostgresServer.odbcLog(ProcessHandle.current().pid()).toFile().deleteOnExit();
    String url = arguments[0];
    cycle(url, QUERIES.size());
    System.out.println(held());
    System.out.println(heldWithAResultOpen(url));
    cycle(url, Integer.parseInt(arguments[1]));
    System.out.println(held());
    // Its end would also end the sessions that it leaked.
    System.in.readAllBytes();
  }

  private static void cycle(String url, int cycles) throws SQLException {
    for (int cycle = 0; cycle < cycles; cycle++) {
      try (Connection connection = DriverManager.getConnection(url)) {
        ResultSet results =
            connection.createStatement().executeQuery(QUERIES.get(cycle % QUERIES.size()));
        Preconditions.checkState(results.next() && results.getInt(1) == 1);
      }
    }
  }

  /** Shows that the figures would notice a leak. */
  private static String heldWithAResultOpen(String url) throws SQLException, JMException {
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.createStatement().executeQuery(QUERIES.get(0));
      return held();
    }
  }

  /** Open files, threads, bytes of Arrow's native memory, and sessions on the heap. */
  private static String held() throws JMException {
    // Before the histogram, whose collection could close a leaked file.
    long files =
        ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getOpenFileDescriptorCount();
    int threads = ManagementFactory.getThreadMXBean().getThreadCount();
    // The JVM counts Unsafe's memory as "Other", and direct buffers with it.
    long buffers =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
    long arrow = diagnose("vmNativeMemory", "Other \\(reserved=(\\d+)", "scale=b") - buffers;
    long sessions = diagnose("gcClassHistogram", "(\\d+) +\\d+ +io\\.floe\\.sql\\.Session\\s");
    return files + " " + threads + " " + arrow + " " + sessions;
  }

  private static long diagnose(String command, String figure, String... options)
      throws JMException {
    Object report =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                command,
                new Object[] {options},
                new String[] {String[].class.getName()});
    return Pattern.compile(figure)
        .matcher(report.toString())
        .results()
        .mapToLong(found -> Long.parseLong(found.group(1)))
        .sum();
  }
}
