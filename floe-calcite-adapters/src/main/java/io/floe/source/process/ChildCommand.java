package io.floe.source.process;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;

/**
 * The command that starts a child: this JVM's own launcher, with the classes that this driver was
 * loaded from.
 */
final class ChildCommand {
  /** A crash leaves no file, since its report would hold the environment and parts of rows. */
  private static final List<String> OPTIONS =
      List.of(
          "-Xmx512m",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:+ErrorFileToStdout",
          "-XX:-CreateCoredumpOnCrash");

  /** Where native libraries are found and unpacked. */
  private static final List<String> INHERITED =
      List.of("java.io.tmpdir", "jna.tmpdir", "jna.library.path", "jna.boot.library.path");

  private ChildCommand() {}

  static ProcessBuilder with(Map<String, String> environment) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    INHERITED.stream()
        .filter(name -> System.getProperty(name) != null)
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    command.add(ChildMain.class.getName());
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // They may name an agent, a port or a log file that this process holds.
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    builder.environment().putAll(environment);
    // Windows limits a command line more than a variable.
    builder.environment().put("CLASSPATH", classPath());
    return builder;
  }

  private static String classPath() {
    Optional<URL> own = locationOf(ChildMain.class);
    if (own.map(URL::toString).equals(locationOf(RootAllocator.class).map(URL::toString))) {
      return files(own.stream()).collect(joining(File.pathSeparator));
    }
    // This is not the all-in-one jar, so its libraries are the application's.
    Stream<URL> loaded =
        Stream.iterate(ChildMain.class.getClassLoader(), Objects::nonNull, ClassLoader::getParent)
            .flatMap(
                loader ->
                    loader instanceof URLClassLoader urls
                        ? Arrays.stream(urls.getURLs())
                        : Stream.empty());
    return Stream.concat(
            files(Stream.concat(own.stream(), loaded)),
            Stream.of(System.getProperty("java.class.path", "")))
        .distinct()
        .collect(joining(File.pathSeparator));
  }

  private static Optional<URL> locationOf(Class<?> type) {
    return Optional.ofNullable(type.getProtectionDomain().getCodeSource())
        .map(CodeSource::getLocation);
  }

  private static Stream<String> files(Stream<URL> urls) {
    return urls.filter(url -> url.getProtocol().equals("file")).map(ChildCommand::fileOf);
  }

  private static String fileOf(URL url) {
    try {
      return Path.of(url.toURI()).toString();
    } catch (URISyntaxException unescaped) { // As File.toURL writes it.
      return new File(url.getPath()).getPath();
    }
  }
}
