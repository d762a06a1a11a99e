package io.floe.sandbox.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.io.Closer;
import com.google.common.io.Resources;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.ScratchFolder;
import io.floe.sandbox.SqliteFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Sample data in SQLite, an empty table in ClickHouse, and the configuration that joins them. */
final class DemoDatabases implements Closeable {
  private final Closer resources = Closer.create();
  private boolean closed;

  /** Returns their folder, which holds floe.yml. What was started is stopped by {@link #close}. */
  synchronized Path start() throws IOException {
    Preconditions.checkState(!closed, "stopping");
    ScratchFolder folder = ScratchFolder.create("demo");
    resources.register(folder);
    for (String name : List.of("shop", "crm", "erp-1", "erp-2")) {
      new SqliteFile(folder.path().resolve(name + ".sqlite")).sql(resource(name + ".sql"));
    }
    ClickHouseEndpoint clickHouse = resources.register(EmbeddedClickHouse.start()).endpoint();
    clickHouse.sql("CREATE DATABASE analytics ENGINE = Atomic");
    clickHouse.sql(resource("events.sql"));
    clickHouse.sql("CREATE DATABASE examples ENGINE = Atomic");
    // The folder is readable by its owner alone, and the password lives as long as the server.
    Files.writeString(
        folder.path().resolve("sandbox.yml"),
        "url: %s%npassword: %s%n".formatted(clickHouse.url(), clickHouse.password()));
    Files.writeString(folder.path().resolve("floe.yml"), resource("floe.yml"));
    return folder.path();
  }

  /** Also called at Ctrl-C, when it waits for a start that is under way. */
  @Override
  public synchronized void close() throws IOException {
    closed = true;
    resources.close();
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(DemoDatabases.class, name), UTF_8);
  }
}
