package io.floe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import io.floe.cli.output.Metrics;
import io.floe.cli.output.Notice;
import io.floe.cli.output.RunResult;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * The file of {@code --metrics-file}, which is replaced in one step, so that no scrape sees half.
 */
record MetricsFile(Path path) {
  /** Throws unless the file could be written now. It leaves nothing behind. */
  void check() throws IOException {
    Path draft = draftOf(target());
    Files.delete(Files.createFile(draft));
  }

  /** It only warns: a scheduler would repeat a published load, if this changed the exit code. */
  void write(RunResult result, ConfigOption config, Consumer<Notice> warnings) {
    Metrics metrics = new Metrics(result);
    if (metrics.needsHistory()) {
      try (Connection connection = config.connect()) {
        RunTables.lastPublished(connection).forEach(metrics::recall);
      } catch (SQLException e) {
        warnings.accept(
            Notice.of(
                "The metrics have only the last successes that "
                    + path
                    + " had, since floe.runs could not be read: "
                    + e.getMessage()));
      }
    }
    try {
      Path target = target();
      if (Files.isReadable(target)) {
        metrics.carryOver(new String(Files.readAllBytes(target), UTF_8));
      }
      replace(target, metrics.text());
    } catch (IOException e) {
      warnings.accept(Notice.of(explain(e)));
    }
  }

  String explain(IOException failure) {
    String reason = failure.getMessage();
    if (failure instanceof NoSuchFileException) {
      reason = "its folder does not exist";
    } else if (failure instanceof AccessDeniedException) {
      reason = "this user may not replace files in its folder";
    } else if (failure instanceof FileSystemException refusal && refusal.getReason() != null) {
      reason = refusal.getReason();
    }
    return "The metrics file " + path + " cannot be written: " + reason + ".";
  }

  /** A rename would put a file in the place of a link or a device. */
  private Path target() throws IOException {
    if (!Files.exists(path)) {
      return path;
    }
    if (!Files.isRegularFile(path)) {
      throw new IOException("it is not a regular file");
    }
    return path.toRealPath();
  }

  private static void replace(Path target, String text) throws IOException {
    Path draft = draftOf(target);
    try {
      Files.write(draft, text.getBytes(UTF_8), CREATE_NEW, WRITE, SYNC);
      // The collector is another user, and a job that holds secrets may have a strict umask.
      if (draft.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
      }
      Files.move(draft, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** The collector reads every name that ends in .prom. */
  private static Path draftOf(Path target) {
    return target.resolveSibling(".floe-" + UUID.randomUUID() + ".tmp");
  }
}
