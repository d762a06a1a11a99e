package io.floe.clickhouse.client;

import io.floe.batch.Cancellation;
import io.floe.type.Column;
import java.util.List;
import java.util.Map;

/** The settings under which ClickHouse reads a JSON column's text without changing its values. */
public final class JsonSettings {
  private static final Map<String, String> PINNED =
      Map.of(
          // The native reader heeds none of the others.
          "input_format_arrow_use_native_reader",
          "0",
          // Else "2024-02-30" is stored as the first of March, and "1950-02-03" as 1970.
          "input_format_try_infer_dates",
          "0",
          "input_format_try_infer_datetimes",
          "0",
          // Else an array's values are given one type, so that [1, true] is [1, 1].
          "input_format_json_read_bools_as_numbers",
          "0",
          "input_format_json_read_bools_as_strings",
          "0",
          "input_format_json_read_numbers_as_strings",
          "0",
          "input_format_json_try_infer_numbers_from_strings",
          "0",
          "input_format_json_infer_array_of_dynamic_from_array_of_different_types",
          "1",
          "type_json_skip_invalid_typed_paths",
          "0",
          // The other parser misses the last bit of some doubles.
          "allow_simdjson",
          "1");

  private JsonSettings() {}

  /** None unless one of the columns holds JSON. */
  public static Map<String, String> of(
      List<Column> columns, ClickHouseServer server, Cancellation cancellation) {
    return columns.stream().anyMatch(column -> column.type().holdsJson())
        ? server.features().thoseKnown(PINNED, cancellation)
        : Map.of();
  }
}
