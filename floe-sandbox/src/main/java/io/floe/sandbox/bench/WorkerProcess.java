package io.floe.sandbox.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A running {@link Worker}. */
final class WorkerProcess implements Closeable {
  private final Case load;
  private final Process process;

  /** A peer gets the JVM's default heap, and Floe a small one. */
  WorkerProcess(Case load, Map<String, String> environment) throws IOException {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Duser.timezone=UTC",
            "-Dslf4j.internal.verbosity=ERROR");
    if (!load.isPeer) {
      java.command().add("-Xmx256m");
    }
    java.command()
        .addAll(
            Splitter.on(' ')
                .omitEmptyStrings()
                .splitToList(System.getenv().getOrDefault("FLOE_BENCH_JAVA_OPTIONS", "")));
    java.command()
        .addAll(
            List.of(
                "-cp", System.getProperty("java.class.path"), Worker.class.getName(), load.name()));
    java.environment().putAll(environment);
    if (load == Case.MYSQL_ODBC) {
      // Its driver needs a newer C++ library than the system's, which the JVM would load first.
      java.environment()
          .put("LD_PRELOAD", Databases.MYSQL_HOME.orElseThrow() + "/lib/libstdc++.so.6");
    }
    this.load = load;
    this.process = java.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    // Else what it does to get ready would slow another case.
    if (process.inputReader(UTF_8).lines().noneMatch("ready"::equals)) {
      throw new IOException(load.label + " failed");
    }
  }

  Measure run() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    // A profiler prints lines of its own.
    return process
        .inputReader(UTF_8)
        .lines()
        .filter(line -> line.matches("[-\\d. E]+"))
        .findFirst()
        .map(Measure::parse)
        .orElseThrow(() -> new IOException(load.label + " failed"));
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
