package io.floe.ledger.file;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import io.floe.ledger.StoredJson;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads and writes the versioned JSON files of the ledger. */
final class JsonFiles {
  private JsonFiles() {}

  static <T> Optional<T> readIfPresent(Path file, Class<T> type) {
    try {
      return Optional.of(StoredJson.read(file, PrivateFiles.read(file), type));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw FileLedger.failure("read", file, e);
    }
  }

  static void writeDurably(Path file, Object value) {
    try {
      PrivateFiles.createFolders(requireNonNull(file.getParent()));
      PrivateFiles.writeJson(file, true, value);
    } catch (IOException e) {
      throw FileLedger.failure("write", file, e);
    }
  }

  /** By their names without the extension, in no order. */
  static <T> Map<String, T> readAll(Path folder, Class<T> type) {
    Map<String, T> all = new HashMap<>();
    for (Path file : PrivateFiles.list(folder)) {
      if (file.getFileName().toString().matches("[\\w-]+\\.json")) {
        readIfPresent(file, type)
            .ifPresent(value -> all.put(MoreFiles.getNameWithoutExtension(file), value));
      }
    }
    return all;
  }
}
