package io.floe.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Loads the classes that every command needs, so that bin/floe can have the JVM archive them. It
 * opens no database.
 */
public final class ClassPreloader {
  private static final String CONFIG =
      """
      version: "0.2"
      connections:
        odbc: { odbc: { connection_string: "DSN=${FLOE_REHEARSAL_UNSET}" } }
        ch: { clickhouse: { url: "${FLOE_REHEARSAL_UNSET}" } }
      entities:
        - name: events
          source: { odbc: { connection: odbc, query: SELECT 1 AS id } }
          sink: { accepted: { clickhouse: { connection: ch, table: events } } }
          schema: { primary_key: [id], columns: [{ name: id, type: int64 }] }
      """;

  private ClassPreloader() {}

  /** Takes a folder to write in. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    String config = Files.writeString(folder.resolve("floe.yml"), CONFIG).toString();
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            "SELECT status, count(*) FROM floe.runs GROUP BY status ORDER BY 1;");
    FloeCommand.execute("validate", "-c", config);
    // It fails for want of its variables, having been parsed, recorded and reported.
    FloeCommand.execute("run", "-c", config, "--log-format=json");
    System.exit(FloeCommand.execute("sql", "-c", config, "-f", script.toString()));
  }
}
