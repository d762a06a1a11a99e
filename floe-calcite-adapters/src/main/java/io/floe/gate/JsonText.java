package io.floe.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.base.Utf8;
import io.floe.batch.Cell;
import io.floe.batch.CellText;
import java.io.IOException;

/** Opens a cell's text as JSON. */
final class JsonText {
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

  private JsonText() {}

  /** Reads the value at which a parser stands, up to its last token. */
  @FunctionalInterface
  interface Reader {
    Fit read(JsonParser json) throws IOException;
  }

  /** Fails unless the text is one whole value. The reader is free to change the cell. */
  static Fit read(Cell text, Reader reader) {
    // From bytes, the parser would guess at their encoding and pass some that are no UTF-8.
    if (!CellText.isUtf8(text)) {
      return Fit.FAILED;
    }
    try (JsonParser json =
        FACTORY.createParser(new String(text.bytes(), 0, text.length(), UTF_8))) {
      Fit fit = json.nextToken() == null ? Fit.FAILED : reader.read(json);
      return fit.failed() || json.nextToken() == null ? fit : Fit.FAILED;
    } catch (IOException e) {
      return Fit.FAILED;
    }
  }

  /** The text of a key or a plain value. Throws if an escape left half of a character in it. */
  static String text(JsonParser json) throws IOException {
    String text = json.getText();
    try {
      int unused = Utf8.encodedLength(text);
    } catch (IllegalArgumentException e) {
      throw new JsonParseException(json, "half of a surrogate pair", e);
    }
    return text;
  }
}
