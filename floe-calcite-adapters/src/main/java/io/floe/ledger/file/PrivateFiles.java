package io.floe.ledger.file;

import static java.util.Objects.requireNonNull;

import io.floe.ledger.StoredJson;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Creates files and folders that other users cannot read, since rejects hold source data. */
public final class PrivateFiles {
  private PrivateFiles() {}

  static void createFolders(Path folder) throws IOException {
    Files.createDirectories(folder, permissions(folder, "rwxrwx---"));
  }

  /** Throws if it exists. */
  static void createNewFolder(Path folder) throws IOException {
    Files.createDirectory(folder, permissions(folder, "rwxrwx---"));
  }

  /** Throws unless files could be made in the folder, which need not exist. It leaves nothing. */
  static void checkWritable(Path folder) throws IOException {
    Path existing = folder.toAbsolutePath();
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = requireNonNull(existing.getParent());
    }
    Path probe = Files.createTempFile(existing, ".floe", null);
    BusyFiles.patiently(probe, () -> Files.deleteIfExists(probe));
  }

  static FileChannel create(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(
            StandardOpenOption.CREATE,
            StandardOpenOption.TRUNCATE_EXISTING,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE),
        permissions(file, "rw-rw----"));
  }

  /** What goes into a file. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Readers see the old content or the new. A durable write also survives a loss of power. */
  static void replace(Path file, boolean durable, Content content) throws IOException {
    Path next = writeBeside(file, durable, content);
    move(next, file);
    if (durable) {
      flushName(file);
    }
  }

  /** For content that is soon written again: a file that another program holds is left as it is. */
  static void replaceUnlessBusy(Path file, Object value) throws IOException {
    BusyFiles.unlessBusy(
        file,
        () ->
            Files.move(
                writeBeside(file, false, json(value)), file, StandardCopyOption.ATOMIC_MOVE));
  }

  /** In one step, and over a file of that name. */
  static Path move(Path from, Path to) throws IOException {
    return BusyFiles.patiently(to, () -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
  }

  static String read(Path file) throws IOException {
    return BusyFiles.patiently(file, () -> Files.readString(file));
  }

  static void writeJson(Path file, boolean durable, Object value) throws IOException {
    replace(file, durable, json(value));
  }

  /** Nothing if the folder does not exist. */
  static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    } catch (IOException e) {
      throw FileLedger.failure("read", folder, e);
    }
  }

  static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static Content json(Object value) {
    return out ->
        out.write(StoredJson.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(value));
  }

  private static Path writeBeside(Path file, boolean durable, Content content) throws IOException {
    Path next = file.resolveSibling("." + file.getFileName() + ".next");
    try (FileChannel channel = BusyFiles.patiently(next, () -> create(next))) {
      OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel));
      content.writeTo(out);
      out.flush();
      if (durable) {
        channel.force(false);
      }
    }
    return next;
  }

  /**
   * POSIX keeps a name in its folder. Windows cannot open a folder, and flushes the name with its
   * file.
   */
  private static void flushName(Path file) throws IOException {
    try (FileChannel channel =
        isPosix(file)
            ? FileChannel.open(file.getParent())
            : BusyFiles.patiently(file, () -> FileChannel.open(file, StandardOpenOption.WRITE))) {
      channel.force(true);
    }
  }

  private static FileAttribute<?>[] permissions(Path path, String permissions) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }
}
