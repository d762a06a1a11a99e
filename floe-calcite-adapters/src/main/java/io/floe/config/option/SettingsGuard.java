package io.floe.config.option;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses the ClickHouse settings that would change, lose or double rows without an error. */
final class SettingsGuard {
  private static final Pattern OFF = Pattern.compile("(?i)0|false");
  private static final Pattern ON = Pattern.compile("(?i)1|true");
  private static final Pattern NEVER = Pattern.compile("(?!)");

  private static final String DOUBLED =
      "a batch that is resent would be stored twice; equal batches are told apart by their tokens";

  private static final List<Rule> RULES =
      List.of(
          new Rule("wait_for_async_insert", ON, "an insert would be confirmed before it is stored"),
          new Rule("async_insert", OFF, "a batch must be stored on its own before it is counted"),
          new Rule("input_format_null_as_default", OFF, "a NULL would become the column's default"),
          new Rule(
              "input_format_arrow_allow_missing_columns",
              OFF,
              "a missing column would go unnoticed"),
          new Rule(
              "input_format_arrow_case_insensitive_column_matching",
              OFF,
              "columns could be confused"),
          new Rule(
              "input_format_allow_errors_(num|ratio)", OFF, "bad rows would be dropped unrecorded"),
          new Rule("insert_deduplicate", ON, DOUBLED),
          new Rule("deduplicate_insert", Pattern.compile("enable"), DOUBLED),
          new Rule(
              "distributed_foreground_insert|insert_distributed_sync",
              ON,
              "an insert would be confirmed before a shard has it"),
          new Rule("optimize_on_insert", OFF, "rows would be merged before they are counted"),
          new Rule(
              "(materialized_views_ignore_errors|skip_unavailable_shards)",
              OFF,
              "a failure would go unnoticed"),
          new Rule(
              ".*overflow_mode(_leaf)?",
              Pattern.compile("throw"),
              "a result would be cut without an error"),
          new Rule(
              "limit|offset",
              OFF,
              "a result would be cut without an error; use LIMIT and OFFSET in the query"),
          new Rule(
              "empty_result_for_aggregation_by_empty_set|aggregate_functions_null_for_empty",
              OFF,
              "a count of no rows would not be 0"),
          new Rule(
              "empty_result_for_aggregation_by_constant_keys_on_empty_set",
              ON,
              "no rows would make a group"),
          new Rule(
              "json_type_escape_dots_in_keys", OFF, "a JSON key would be read back as another"),
          new Rule("send_progress_in_http_headers", OFF, "a failed insert would answer 200"),
          new Rule(
              "output_format_binary_encode_types_in_binary_format",
              OFF,
              "the driver could not read results"),
          new Rule(
              "output_format_json_quote_64bit_(integers|floats)",
              OFF,
              "the numbers in a JSON column would be read as strings"),
          new Rule(
              "dialect", Pattern.compile("clickhouse"), "the driver writes ClickHouse's own SQL"),
          new Rule(
              "profile", NEVER, "it could set any other setting; give the profile to the user"));

  private SettingsGuard() {}

  private record Rule(String names, Pattern allowed, String reason) {}

  static void check(String name, String value) {
    if (!name.matches("\\w+")) {
      throw new FloeException(
          ErrorCode.BAD_OPTION,
          "'" + name + "' is not a ClickHouse setting",
          "Check its name in system.settings");
    }
    SettingTemplate.parse(name, value);
    for (Rule rule : RULES) {
      if (name.matches(rule.names) && !rule.allowed.matcher(value.strip()).matches()) {
        throw new FloeException(
            ErrorCode.BAD_OPTION,
            "The ClickHouse setting %s = %s is refused: %s".formatted(name, value, rule.reason),
            "Leave it out");
      }
    }
  }
}
