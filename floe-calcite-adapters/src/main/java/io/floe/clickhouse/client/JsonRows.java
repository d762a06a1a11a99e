package io.floe.clickhouse.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Reads ClickHouse's JSONCompactStringsEachRow format. */
final class JsonRows {
  private static final ObjectReader ROWS =
      new ObjectMapper().readerFor(new TypeReference<List<String>>() {});

  private JsonRows() {}

  static List<List<String>> read(InputStream answer) throws IOException {
    // Given a parser, the reader takes each array for a row, not for the list of rows.
    try (JsonParser parser = ROWS.createParser(answer)) {
      return ROWS.<List<String>>readValues(parser).readAll();
    }
  }
}
