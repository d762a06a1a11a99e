package io.floe.ledger.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.hash.Hashing;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** The JSON conventions of all that is stored. */
final class StoredJson {
  static final ObjectMapper MAPPER =
      JsonMapper.builder(
              new JsonFactoryBuilder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .addModule(new JavaTimeModule())
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          // A later release may add fields to the same version.
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  static final int FORMAT_VERSION = 1;

  private StoredJson() {}

  /** Refuses what a later release wrote, which might mean something else. */
  static <T> T read(Path file, String json, Class<T> type) throws IOException {
    JsonNode stored = MAPPER.readTree(json);
    if (!stored.hasNonNull("format_version")) {
      throw new JsonParseException("no format version");
    }
    checkVersion(file, stored.get("format_version").asInt());
    return MAPPER.treeToValue(stored, type);
  }

  static <T> Optional<T> readIfPresent(Path file, Class<T> type) {
    try {
      return Optional.of(read(file, Files.readString(file), type));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw RunStore.failure("read", file, e);
    }
  }

  static void writeDurably(Path file, Object value) {
    try {
      PrivateFiles.createFolders(requireNonNull(file.getParent()));
      PrivateFiles.writeJson(file, true, value);
    } catch (IOException e) {
      throw RunStore.failure("write", file, e);
    }
  }

  static void checkVersion(Path file, int version) {
    if (version > FORMAT_VERSION) {
      throw new FloeException(
          ErrorCode.REPORT_FAILED,
          file + " was written by a later version of Floe JDBC",
          "Upgrade the driver");
    }
  }

  static String text(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JacksonException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A name of any length and script, as a file's. */
  static String digest(String... parts) {
    return Hashing.sha256().hashString(String.join("\0", parts), UTF_8).toString().substring(0, 32);
  }
}
