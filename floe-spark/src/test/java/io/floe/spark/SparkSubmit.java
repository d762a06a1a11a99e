package io.floe.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A running spark-submit, with a standalone master and two executor processes of its own. */
final class SparkSubmit implements AutoCloseable {
  static final Path JAR = Path.of("target/floe-spark.jar").toAbsolutePath();
  private static final Path HOME = Path.of("target/spark").toAbsolutePath();
  private static final String QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData";

  /**
   * Spark speculates only on another host, so every second executor goes by this machine's other
   * name.
   */
  private static final String EXECUTOR_JAVA =
      """
      #!/usr/bin/env bash
      [[ "$*" != *--executor-id\\ [13579]\\ * ]] || set -- "${@/#localhost/127.0.0.1}"
      exec '%s' "$@"
      """;

  private final Path folder;
  private final Process process;

  /** The settings are Spark's, and the arguments those of floe run. */
  SparkSubmit(
      Path folder, Map<String, String> environment, List<String> settings, String... arguments)
      throws IOException {
    // Spark takes a folder with this file for an installation.
    Files.writeString(HOME.resolve("RELEASE"), "");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Path launcher =
        Files.writeString(
            Files.createDirectories(folder.resolve("bin")).resolve("java"),
            EXECUTOR_JAVA.formatted(java));
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    List<String> command = new ArrayList<>(List.of(java));
    command.addAll(List.of(QUICK.split(" ")));
    command.addAll(
        List.of(
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            HOME + "/jars/*",
            "org.apache.spark.deploy.SparkSubmit",
            "--master",
            "local-cluster[2,1,1024]"));
    Stream.concat(
            Stream.of("spark.ui.enabled=false", "spark.executor.extraJavaOptions=" + QUICK),
            settings.stream())
        .forEach(setting -> command.addAll(List.of("--conf", setting)));
    command.addAll(List.of(JAR.toString(), "run"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    builder.environment().put("JAVA_HOME", folder.toString());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                HOME.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME",
                "localhost"));
    this.folder = folder;
    this.process =
        builder
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
  }

  void assertExits(int code) throws Exception {
    assertThat(process.waitFor()).as(errors()).isEqualTo(code);
  }

  boolean isAlive() {
    return process.isAlive();
  }

  String output() throws IOException {
    return Files.readString(folder.resolve("out"));
  }

  /** With Spark's log. */
  String errors() throws IOException {
    return Files.readString(folder.resolve("err"));
  }

  /** With SIGKILL. The master starts others. */
  void killExecutors() {
    process.children().forEach(ProcessHandle::destroyForcibly);
  }

  /** With SIGTERM. */
  void stop() {
    process.destroy();
  }

  /** With SIGKILL. Its executors are its children here, so they are ended too. */
  @Override
  public void close() {
    List<ProcessHandle> executors = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    executors.forEach(ProcessHandle::destroyForcibly);
  }
}
