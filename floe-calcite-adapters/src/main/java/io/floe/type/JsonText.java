package io.floe.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.base.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;

/** Reads a cell's text as JSON, a token at a time. NaN and Infinity count as numbers. */
public final class JsonText {
  /** Far below ClickHouse's own limit, and the stack's. */
  private static final int DEEPEST = 256;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          // Keys are data here, and would only crowd a table of names.
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(DEEPEST)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private final JsonParser parser;

  private JsonText(JsonParser parser) {
    this.parser = parser;
  }

  /**
   * The reader starts at the first token, and is free to change the cell. It is stopped where the
   * text turns out to be no JSON.
   */
  public static <T> T read(Cell text, Function<JsonText, T> reader, T ifMalformed) {
    // From bytes, the parser would guess at their encoding and pass some that are no UTF-8.
    if (!CellText.isUtf8(text)) {
      return ifMalformed;
    }
    try (JsonParser parser =
        FACTORY.createParser(new String(text.bytes(), 0, text.length(), UTF_8))) {
      return parser.nextToken() == null ? ifMalformed : reader.apply(new JsonText(parser));
    } catch (IOException | UncheckedIOException e) {
      return ifMalformed;
    }
  }

  public JsonToken token() {
    return parser.currentToken();
  }

  /** Moves on, and returns false at the end of an array, an object or the whole text. */
  public boolean next() {
    try {
      return parser.nextToken() != null && !token().isStructEnd();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean isInArray() {
    return parser.getParsingContext().inArray();
  }

  /** The text of the current key or scalar. It fails if an escape gives an unpaired surrogate. */
  public String text() {
    try {
      String text = parser.getText();
      int unused = Utf8.encodedLength(text);
      return text;
    } catch (IOException | IllegalArgumentException e) {
      throw new UncheckedIOException(new IOException(e));
    }
  }
}
