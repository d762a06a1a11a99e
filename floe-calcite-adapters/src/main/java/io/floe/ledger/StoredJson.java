package io.floe.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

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

/** The JSON mapper and the format version of everything that the ledger stores. */
public final class StoredJson {
  public static final ObjectMapper MAPPER =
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

  public static final int FORMAT_VERSION = 1;

  private StoredJson() {}

  public static String text(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JacksonException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For what {@link #text} gave in a process of the same build. */
  public static <T> T parse(String text, Class<T> type) {
    try {
      return MAPPER.readValue(text, type);
    } catch (JacksonException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Refuses what a later release wrote, which might mean something else. The place is for that
   * error.
   */
  public static <T> T read(Object place, String json, Class<T> type) throws IOException {
    JsonNode stored = MAPPER.readTree(json);
    if (!stored.hasNonNull("format_version")) {
      throw new JsonParseException("no format version");
    }
    checkVersion(place, stored.get("format_version").asInt());
    return MAPPER.treeToValue(stored, type);
  }

  public static void checkVersion(Object place, int version) {
    if (version > FORMAT_VERSION) {
      throw new FloeException(
          ErrorCode.REPORT_FAILED,
          place + " was written by a later version of Floe JDBC",
          "Upgrade the driver");
    }
  }

  /** A name of any length and script, as that of a file or an entry. */
  public static String digest(String... parts) {
    return Hashing.sha256().hashString(String.join("\0", parts), UTF_8).toString().substring(0, 32);
  }
}
