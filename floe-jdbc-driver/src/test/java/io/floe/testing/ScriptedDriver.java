package io.floe.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Writes a script for the ODBC driver in src/test/c, which runs under the real driver manager. It
 * stands in for databases that cannot run in a test.
 *
 * <p>A request gets the first answer whose pattern it matches, where {@code *} is any text. It is a
 * statement, or {@code login}, {@code tables}, {@code columns} or {@code indexes}.
 */
public final class ScriptedDriver {
  public static final String NULL = "\\N";

  private static final Map<Boolean, Path> LIBRARIES = new HashMap<>();

  private final Path file;
  private final List<String> lines = new ArrayList<>();
  private boolean narrow;

  /** The argument is the database's name, as its driver gives it. */
  public ScriptedDriver(Scene scene, String product) {
    this.file = scene.folder().resolve("script-" + UUID.randomUUID());
    info(17, product).info(77, "03.52").info(29, "\"");
  }

  /** An answer of SQLGetInfo. */
  public ScriptedDriver info(int type, Object value) {
    lines.add(0, "info\t" + type + "\t" + value);
    return this;
  }

  /** It then has no wide functions, and no wide values. */
  public ScriptedDriver narrow() {
    narrow = true;
    return this;
  }

  /** One of: describes late, no attributes, no total, short indicator. */
  public ScriptedDriver quirk(String name) {
    return line("quirk", name);
  }

  public ScriptedDriver on(String pattern) {
    return line("on", pattern);
  }

  public ScriptedDriver column(String name, int type, String typeName, long size, int scale) {
    return line("column", name, type, typeName, size, scale);
  }

  public ScriptedDriver row(Object... values) {
    return line("row", values);
  }

  /** A result of one row of text. */
  public ScriptedDriver answers(Object... values) {
    Arrays.stream(values).forEach(value -> column("c", Types.VARCHAR, "varchar", 128, 0));
    return row(values);
  }

  /** Lists the one table, orders. With no schema, the database has none. */
  public ScriptedDriver ordersIn(String schema) {
    return info(91, schema.equals(NULL) ? 0 : 1)
        .on("tables")
        .answers(NULL, schema, "orders", "TABLE", NULL);
  }

  /**
   * One of: error and warning, with a state and a message; result, which starts the next; crash,
   * segfault and hang.
   */
  public ScriptedDriver line(String kind, Object... fields) {
    lines.add(kind + Arrays.stream(fields).map(field -> "\t" + field).collect(joining()));
    return this;
  }

  /** The connection {@code erp}, with further keys. */
  public String connection(String keys) throws IOException, InterruptedException {
    Files.write(file, lines);
    return "  erp: { odbc: { connection_string: 'Driver=%s;Script=%s'%s } }\n"
        .formatted(library(narrow), file, keys.isEmpty() ? "" : ", " + keys);
  }

  /**
   * What the driver has noted of one kind: login, environment, prepare, execute, list, fetch or
   * hang.
   */
  public List<String> noted(String kind) throws IOException {
    Path log = Path.of(file + ".log");
    return Files.exists(log)
        ? new String(Files.readAllBytes(log), UTF_8)
            .lines()
            .filter(line -> line.startsWith(kind + "\t"))
            .map(line -> line.substring(kind.length() + 1))
            .toList()
        : List.of();
  }

  private static synchronized Path library(boolean narrow)
      throws IOException, InterruptedException {
    if (!LIBRARIES.containsKey(narrow)) {
      Path library = Files.createTempFile("floe-scripted", ".so");
      library.toFile().deleteOnExit();
      compile(
          Files.readString(Path.of("src/test/c/scripted.c")),
          library,
          narrow ? "-DNARROW" : "-DWIDE");
      LIBRARIES.put(narrow, library);
    }
    return LIBRARIES.get(narrow);
  }

  /** Builds a shared library from C. */
  public static void compile(String source, Path library, String option)
      throws IOException, InterruptedException {
    Process compiler =
        new ProcessBuilder("cc", "-shared", "-fPIC", option, "-xc", "-", "-o", library.toString())
            .redirectErrorStream(true)
            .start();
    try (Writer input = compiler.outputWriter(UTF_8)) {
      input.write(source);
    }
    String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    assertThat(compiler.waitFor()).as(output).isZero();
  }
}
