package io.floe.clickhouse.client;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.floe.batch.Cancellation;
import io.floe.type.Column;
import io.floe.type.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Describes a batch's columns in SQL. Arrow cannot carry a Variant or a Dynamic exactly, so one is
 * sent as a tuple, from which ClickHouse takes its value.
 */
public final class SentColumns {
  /** Else a text in a variant is parsed, or the user's limit cuts the SELECT that builds it. */
  private static final Map<String, String> PINNED =
      Map.of(
          "cast_string_to_variant_use_inference",
          "0",
          "cast_string_to_dynamic_use_inference",
          "0",
          "limit",
          "0",
          "offset",
          "0",
          "allow_suspicious_variant_types",
          "1",
          "allow_suspicious_low_cardinality_types",
          "1",
          "allow_suspicious_fixed_string_types",
          "1");

  private SentColumns() {}

  public static Map<String, String> settings(
      List<Column> columns, ClickHouseServer server, Cancellation cancellation) {
    Map<String, String> settings = new HashMap<>(JsonSettings.of(columns, server, cancellation));
    if (hasVariant(columns)) {
      settings.putAll(server.features().thoseKnown(PINNED, cancellation));
    }
    return settings;
  }

  /**
   * What follows the table's name in an INSERT. The function gives the type of a column in the
   * table.
   */
  public static String insert(List<Column> columns, UnaryOperator<String> types) {
    String names = "(" + Sql.names(Lists.transform(columns, Column::name)) + ")";
    return hasVariant(columns)
        ? "%s SELECT %s FROM input(%s)"
            .formatted(
                names,
                columns.stream()
                    .map(
                        column ->
                            value(column, Sql.name(column.name()), types.apply(column.name())))
                    .collect(joining(", ")),
                Sql.text(
                    columns.stream()
                        .map(
                            column ->
                                Sql.name(column.name())
                                    + " "
                                    + type(column, types.apply(column.name())))
                        .collect(joining(", "))))
        : names;
  }

  /** The type in which a column of that type is sent. */
  public static String type(Column column, String stored) {
    return column.type().isVariant()
        ? members(column).stream()
            .map(member -> "Array(" + member + ")")
            .collect(joining(", ", "Tuple(", ")"))
        : stored;
  }

  /** The value of the stored type, from the one that was sent. */
  public static String value(Column column, String sent, String stored) {
    if (!column.type().isVariant()) {
      return sent;
    }
    // By way of its own variant, so that it is no other member's.
    return Streams.mapWithIndex(
            members(column).stream(),
            (member, index) ->
                "notEmpty(%1$s), CAST(CAST(%1$s[1], %2$s), %3$s), "
                    .formatted(
                        "tupleElement(" + sent + ", " + (index + 1) + ")",
                        Sql.text("Variant(" + member + ")"),
                        Sql.text(stored)))
        .collect(joining("", "multiIf(", "CAST(NULL, " + Sql.text(stored) + "))"));
  }

  private static boolean hasVariant(List<Column> columns) {
    return columns.stream().anyMatch(column -> column.type().isVariant());
  }

  private static List<String> members(Column variant) {
    return Lists.transform(((Storage.Nested) variant.type().storage()).members(), Column::name);
  }
}
