package io.floe.ledger.file;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import io.floe.batch.Cleanup;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Locks on files, among processes and within one. The system frees a lock when its process dies.
 */
final class FileLocks {
  /**
   * On POSIX, closing any channel of a file frees all of the process's locks on it, so a file that
   * this JVM has locked must not be opened again. Those files are listed in system properties,
   * which every class loader shares, as it does this literal.
   */
  private static final String HELD = "io.floe.jdbc.lock.";

  /** Far past the content, which Windows would otherwise keep readers from. */
  private static final long PLACE = Long.MAX_VALUE - 1;

  private FileLocks() {}

  /** A lock that is held. */
  static final class Held implements AutoCloseable {
    private final FileChannel channel;
    private final String key;

    private Held(FileChannel channel, String key) {
      this.channel = channel;
      this.key = key;
    }

    FileChannel channel() {
      return channel;
    }

    @Override
    public void close() throws IOException {
      synchronized (HELD) {
        System.clearProperty(key);
        channel.close();
      }
    }
  }

  /** Creates the file, or empties it. Absent if another holds its lock. */
  static Optional<Held> tryLock(Path file) throws IOException {
    String key = key(file);
    synchronized (HELD) {
      if (System.getProperty(key) != null) {
        return Optional.empty();
      }
      try (Cleanup opening = new Cleanup()) {
        FileChannel channel = opening.own(PrivateFiles.create(file));
        if (channel.tryLock(PLACE, 1, false) == null) {
          return Optional.empty();
        }
        opening.handOver();
        System.setProperty(key, "held");
        return Optional.of(new Held(channel, key));
      }
    }
  }

  static boolean isLocked(Path file) throws IOException {
    synchronized (HELD) {
      try {
        if (System.getProperty(key(file)) != null) {
          return true;
        }
        // Shared, so that two who ask do not take each other for its holder.
        try (FileChannel channel = FileChannel.open(file)) {
          return channel.tryLock(PLACE, 1, true) == null;
        }
      } catch (NoSuchFileException e) {
        return false;
      }
    }
  }

  /** Without the extension, which may change while the lock is held. */
  private static String key(Path file) throws IOException {
    return HELD
        + requireNonNull(file.toAbsolutePath().getParent())
            .toRealPath()
            .resolve(MoreFiles.getNameWithoutExtension(file));
  }
}
