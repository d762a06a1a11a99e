package io.floe.testing;

import com.google.common.io.Closer;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.MySqlServer;
import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.RunningClickHouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** The real servers that all tests of one JVM share. Each is started on first use. */
public final class Servers {
  /** Marks the tests that need a server, which bin/check --fast leaves out. */
  public static final String TAG = "server";

  /** Marks the tests that bin/check-releases runs on other releases of ClickHouse. */
  public static final String ANY_RELEASE = "releases";

  private static final Closer RUNNING = Closer.create();
  private static RunningClickHouse clickHouse;
  private static List<EmbeddedClickHouse> cluster;
  private static PostgresServer postgres;
  private static MySqlServer mariaDb;
  private static MySqlServer mySql;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Servers::stop));
  }

  private Servers() {}

  static synchronized ClickHouseEndpoint clickHouse() throws IOException {
    if (clickHouse == null) {
      clickHouse = RUNNING.register(RunningClickHouse.forTests());
    }
    return clickHouse.endpoint();
  }

  /** Two embedded servers, which a test may kill. */
  public static synchronized List<EmbeddedClickHouse> cluster() throws IOException {
    if (cluster == null) {
      cluster = EmbeddedClickHouse.startCluster(RUNNING, true);
    }
    for (EmbeddedClickHouse server : cluster) {
      server.restartIfDown();
    }
    return cluster;
  }

  public static synchronized PostgresServer postgres() throws IOException {
    if (postgres == null) {
      postgres = RUNNING.register(PostgresServer.start());
    }
    return postgres;
  }

  public static synchronized MySqlServer mariaDb() throws IOException {
    if (mariaDb == null) {
      mariaDb = RUNNING.register(MySqlServer.startMariaDb());
    }
    return mariaDb;
  }

  /** Only under bin/check-mysql, which installs it. */
  public static synchronized MySqlServer mySql() throws IOException {
    if (mySql == null) {
      mySql =
          RUNNING.register(MySqlServer.startMySql(Path.of(System.getProperty(Sources.MYSQL_HOME))));
    }
    return mySql;
  }

  private static void stop() {
    try {
      RUNNING.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
