package io.floe.sandbox;

import java.io.IOException;
import java.nio.file.Path;

/** An SQLite database, filled through SQLite's own shell. */
public record SqliteFile(Path path) {
  public String connectionString() {
    return "Driver=SQLite3;Database=" + path;
  }

  /** Runs a script, and returns its rows with "|" between the values. */
  public String sql(String script) throws IOException {
    return Programs.run(new ProcessBuilder("sqlite3", "-bail", "-batch", path.toString()), script);
  }
}
