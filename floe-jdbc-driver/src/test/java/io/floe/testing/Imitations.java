package io.floe.testing;

import java.util.List;

/** Rewritings for the fault proxy, by which the real server plays one that cannot run here. */
public final class Imitations {
  /** Some of the settings that 24.3 lacks. */
  public static final List<String> SETTINGS_AFTER_24_3 =
      List.of(
          "deduplicate_insert",
          "deduplicate_insert_select",
          "allow_replace_partition_from_empty_source",
          "allow_materialized_view_with_bad_select",
          "input_format_json_infer_array_of_dynamic_from_array_of_different_types",
          "type_json_skip_invalid_typed_paths",
          "input_format_arrow_use_native_reader");

  private Imitations() {}

  /** What 24.3 lacks is turned into something that this server refuses with the same code. */
  public static String release24_3(String sql) {
    return sql.replace("version()", "'24.3.18.7'")
        .replace("CHECK GRANT", "CHECK GRANTS")
        .replace("ATTACH PARTITION ALL", "REPLACE PARTITION ALL")
        .replaceAll("target_(database|table)", "no_such_column")
        .replaceFirst("^(CREATE TABLE .* AS \\S+) +SETTINGS", "$1 ENGINE = MergeTree SETTINGS")
        .replace(
            "is_obsolete FROM system.settings",
            "is_obsolete AND name NOT LIKE 'update_insert_%' FROM system.settings WHERE name NOT IN ('"
                + String.join("', '", SETTINGS_AFTER_24_3)
                + "')");
  }

  /**
   * Describes each plain MergeTree as a Replicated one, whose replicas have nothing to catch up on.
   */
  public static String replicated(String sql) {
    return sql.replaceFirst("^SYSTEM SYNC REPLICA.*", "SELECT 1")
        .replace(
            "SELECT 'table', toString(uuid), engine, engine_full,",
            """
            SELECT 'table', toString(uuid), if(endsWith(engine, 'MergeTree'), 'Replicated', '') || engine,
              'Replicated' || engine || $$('/tables/{uuid}', '{replica}'$$
                || if(startsWith(engine_full, engine || '('), ', ' || substring(engine_full, length(engine) + 2), ')' || substring(engine_full, length(engine) + 1)),
            """);
  }

  /** The same for Cloud's Shared tables, in a Shared database. */
  public static String shared(String sql) {
    String described = replicated(sql);
    return described.equals(sql)
        ? sql
        : described
            .replace("'Replicated", "'Shared")
            .replace("'database', toString(uuid), engine", "'database', toString(uuid), 'Shared'");
  }
}
