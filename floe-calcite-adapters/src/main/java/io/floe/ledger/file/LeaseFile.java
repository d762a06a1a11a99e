package io.floe.ledger.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floe.batch.Cleanup;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.ledger.RunLog;
import io.floe.ledger.StoredJson;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A file that a run keeps locked while it lives, so that others can tell when it has died. It lists
 * the run's staging tables.
 */
final class LeaseFile {
  private static final String EXTENSION = ".jsonl";

  private final Path file;
  private final FileLocks.Held lock;

  private record Line(int formatVersion, StagingRecord leftover) {}

  LeaseFile(Path root, String name) throws IOException {
    this.file = fileOf(root, name);
    PrivateFiles.createFolders(folder(root));
    // It gets its name once it is locked, or it could be taken for a dead run's.
    Path unlocked = file.resolveSibling(name + ".new");
    try (Cleanup opening = new Cleanup()) {
      this.lock = opening.own(FileLocks.tryLock(unlocked).orElseThrow());
      PrivateFiles.move(unlocked, file);
      opening.handOver();
    }
  }

  static boolean isLive(Path root, String name) throws IOException {
    return BusyFiles.patiently(root, () -> FileLocks.isLocked(fileOf(root, name)));
  }

  /** As {@link RunLog#sweep}. */
  static void sweep(Path root, Predicate<List<StagingRecord>> sweeper) {
    for (Path file : PrivateFiles.list(folder(root))) {
      try {
        if (file.toString().endsWith(EXTENSION)
            && !BusyFiles.patiently(file, () -> FileLocks.isLocked(file))
            && sweeper.test(read(file))) {
          BusyFiles.unlessBusy(file, () -> Files.deleteIfExists(file));
        }
      } catch (NoSuchFileException e) {
        // Its run has just ended, or another load has swept it.
      } catch (IOException e) {
        throw FileLedger.failure("sweep", file, e);
      }
    }
  }

  void note(StagingRecord leftover) throws IOException {
    String line = StoredJson.text(new Line(StoredJson.FORMAT_VERSION, leftover));
    Channels.newOutputStream(lock.channel()).write((line + "\n").getBytes(UTF_8));
  }

  /** A file that is kept is swept by a later load. */
  void end(boolean keep) throws IOException {
    try (lock) {
      if (!keep) {
        BusyFiles.unlessBusy(file, () -> Files.deleteIfExists(file));
      }
    }
  }

  private static List<StagingRecord> read(Path file) throws IOException {
    String text = new String(Files.readAllBytes(file), UTF_8);
    List<StagingRecord> leftovers = new ArrayList<>();
    // A line with no end was cut short, so its table was never made.
    for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
      leftovers.add(StoredJson.read(file, line, Line.class).leftover);
    }
    return leftovers;
  }

  private static Path folder(Path root) {
    return root.resolve("live");
  }

  private static Path fileOf(Path root, String name) {
    return folder(root).resolve(name + EXTENSION);
  }
}
