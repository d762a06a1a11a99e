package io.floe.config.yaml.tree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * A configuration file as it was read.
 *
 * @param name as messages show it
 * @param folder where its relative paths start
 * @param bytes one in each character
 */
public record FileText(String name, String folder, String bytes) {
  static final int MOST_BYTES = 4 << 20;
  private static final String CLASSPATH = "classpath:";

  /**
   * Reads a file, or a {@code classpath:} resource. Of one that is too large, it keeps one byte too
   * many.
   */
  public static FileText read(String location) {
    try {
      if (location.startsWith(CLASSPATH)) {
        URL resource =
            Resources.getResource(location.substring(CLASSPATH.length()).replaceFirst("^/", ""));
        return read(location, Path.of("").toAbsolutePath(), Resources.asByteSource(resource));
      }
      Path file = Path.of(location).toAbsolutePath().normalize();
      return read(
          file.toString(),
          requireNonNullElse(file.getParent(), file),
          MoreFiles.asByteSource(file));
    } catch (IOException | IllegalArgumentException e) {
      throw new FloeException(
          ErrorCode.CONFIG_UNREADABLE,
          "Cannot read the configuration " + location + ": " + reasonOf(e),
          "Check the path; a relative one in the URL starts at the working folder");
    }
  }

  /** Why a file could not be read, in plain words. */
  public static String reasonOf(Exception failure) {
    return failure instanceof NoSuchFileException
        ? "there is no file " + failure.getMessage()
        : failure instanceof AccessDeniedException
            ? "permission denied"
            : failure instanceof CharacterCodingException
                ? "it is not UTF-8"
                : String.valueOf(failure.getMessage());
  }

  private static FileText read(String name, Path folder, ByteSource source) throws IOException {
    return new FileText(
        name, folder.toString(), new String(source.slice(0, MOST_BYTES + 1L).read(), ISO_8859_1));
  }
}
