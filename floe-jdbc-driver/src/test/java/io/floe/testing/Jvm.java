package io.floe.testing;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts a test's program in a JVM of its own, with the scene's variables as its environment. */
public record Jvm(Path home) {
  public static final Jvm RUNNING = new Jvm(Path.of(System.getProperty("java.home")));

  private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d+)");

  /** Those of 17 or later, beside the running one or in FLOE_TEST_JAVA_HOMES. */
  static List<Jvm> installed() throws IOException {
    List<Path> homes = new ArrayList<>();
    try (Stream<Path> siblings = Files.list(RUNNING.home.getParent())) {
      siblings
          .filter(
              home ->
                  Files.exists(home.resolve("release"))
                      && Files.isExecutable(home.resolve("bin/java")))
          .forEach(homes::add);
    }
    homes.add(RUNNING.home);
    Splitter.on(File.pathSeparator)
        .omitEmptyStrings()
        .split(System.getenv().getOrDefault("FLOE_TEST_JAVA_HOMES", ""))
        .forEach(home -> homes.add(Path.of(home)));
    Set<Jvm> found = new LinkedHashSet<>();
    for (Path home : homes) {
      Jvm jvm = new Jvm(home.toRealPath());
      if (jvm.version() >= 17) {
        found.add(jvm);
      }
    }
    return List.copyOf(found);
  }

  public int version() throws IOException {
    return VERSION
        .matcher(Files.readString(home.resolve("release")))
        .results()
        .mapToInt(version -> Integer.parseInt(version.group(1)))
        .findFirst()
        .orElse(0);
  }

  /** As {@link #java}, without the optimising compiler, which a short program only pays for. */
  public ProcessBuilder quickJava(Scene scene, String... arguments) {
    ProcessBuilder java = java(scene, arguments);
    java.command().addAll(1, List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    return java;
  }

  public ProcessBuilder java(Scene scene, String... arguments) {
    ProcessBuilder java = new ProcessBuilder(home.resolve("bin/java").toString());
    java.command().addAll(List.of(arguments));
    scene.properties.forEach(
        (name, value) -> java.environment().put(name.toString(), value.toString()));
    // The JVM announces these on its standard error.
    java.environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    return java;
  }
}
