package io.floe.ledger.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.ledger.StoredJson;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads and writes the versioned JSON files of the ledger. */
final class JsonFiles {
  private JsonFiles() {}

  /** Refuses what a later release wrote, which might mean something else. */
  static <T> T read(Path file, String json, Class<T> type) throws IOException {
    JsonNode stored = StoredJson.MAPPER.readTree(json);
    if (!stored.hasNonNull("format_version")) {
      throw new JsonParseException("no format version");
    }
    checkVersion(file, stored.get("format_version").asInt());
    return StoredJson.MAPPER.treeToValue(stored, type);
  }

  static <T> Optional<T> readIfPresent(Path file, Class<T> type) {
    try {
      return Optional.of(read(file, PrivateFiles.read(file), type));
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

  static void checkVersion(Path file, int version) {
    if (version > StoredJson.FORMAT_VERSION) {
      throw new FloeException(
          ErrorCode.REPORT_FAILED,
          file + " was written by a later version of Floe JDBC",
          "Upgrade the driver");
    }
  }

  /** A name of any length and script, as a file's. */
  static String digest(String... parts) {
    return Hashing.sha256().hashString(String.join("\0", parts), UTF_8).toString().substring(0, 32);
  }
}
