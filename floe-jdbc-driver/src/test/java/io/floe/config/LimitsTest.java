package io.floe.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the figures of docs/limits.md to the constants that enforce them. */
class LimitsTest {
  /** Each row that has a figure: what it limits, and its constant. */
  private static final String CONSTANTS =
      """
      a configuration file                              | config.yaml.tree.FileText.MOST_BYTES
      its nesting                                       | config.yaml.tree.YamlFile.MOST_DEPTH
      its values, with aliases expanded                 | config.yaml.tree.YamlFile.MOST_NODES
      a `password_file`                                 | config.yaml.Credentials.LONGEST_PASSWORD_FILE
      a statement                                       | sql.parse.CommandParser.MOST_CHARACTERS
      its parentheses                                   | sql.parse.CommandParser.MOST_DEPTH
      its operators such as `+` in a row, and its SELECTs in a UNION | sql.parse.CommandParser.MOST_DEPTH
      the aggregates that the driver computes at once   | sql.parse.CommandParser.MOST_AGGREGATES
      the terms of a statement's expressions            | sql.plan.ExpressionSizes.MOST_TERMS
      the conditions that are pushed into one SELECT    | source.Dialect.LONGEST_WHERE
      the nesting of a list or a map as a parameter     | jdbc.value.JsonParameters.MOST_DEPTH
      a DECIMAL in a query                              | sql.type.ExactTypeSystem.DECIMAL_DIGITS
      a number that is set as a parameter               | jdbc.value.ParameterValues.MOST_DIGITS
      a source's text or binary value                   | batch.ColumnAppender.MOST_VALUE_BYTES
      a number that is cast from text                   | type.NumberText.MOST_DIGITS
      the nesting of a JSON value                       | type.JsonText.DEEPEST
      `floe.retries`                                    | config.option.Option.MOST_RETRIES
      `floe.parallelism`                                | config.option.Option.MOST_AT_ONCE
      the outstanding keys that a source is asked for   | load.OutstandingKeys.MOST_LISTED
      the rows of a join's side whose keys are pushed down | sql.local.JoinSides.MOST_ROWS
      the reads of the source by one `overwrite_partitions` | load.Tries.MOST_READS
      the missing or extra columns that a report lists  | ledger.Report.MOST_LISTED
      an entity's name in the name of a report's folder | ledger.file.FileLedger.LONGEST_NAME
      """;

  private static final Pattern ROW = Pattern.compile("(?m)^\\| ([^|]+) \\| ([\\d,]+)( [KM]B)?");

  @TempDir Path folder;

  @Test
  void everyFigureIsTheCodes() throws Exception {
    Map<String, Long> figures = new HashMap<>();
    for (MatchResult row :
        ROW.matcher(Files.readString(Path.of("../docs/limits.md"))).results().toList()) {
      figures.put(
          row.group(1),
          Long.parseLong(row.group(2).replace(",", ""))
              << (row.group(3) == null ? 0 : row.group(3).equals(" KB") ? 10 : 20));
    }
    Map<String, Long> constants = new HashMap<>();
    for (Map.Entry<String, String> row :
        Splitter.on('\n')
            .omitEmptyStrings()
            .withKeyValueSeparator(Splitter.on('|').trimResults())
            .split(CONSTANTS)
            .entrySet()) {
      constants.put(row.getKey(), constant(row.getValue()));
    }

    // These two have no constant of their own, so they are tried.
    assertIsTheMost(
        figures.remove("`fetch_size`"), "odbc: { connection_string: DSN=erp, fetch_size: %s }");
    assertIsTheMost(
        figures.remove("`timeout` and `connect_timeout`") * 24,
        "clickhouse: { url: 'http://warehouse', timeout: %sh }");
    assertThat(figures).containsExactlyInAnyOrderEntriesOf(constants);
  }

  private static long constant(String name) throws ReflectiveOperationException {
    int dot = name.lastIndexOf('.');
    Field field =
        Class.forName("io.floe." + name.substring(0, dot))
            .getDeclaredField(name.substring(dot + 1));
    field.setAccessible(true);
    return field.getLong(null);
  }

  private void assertIsTheMost(long most, String block) throws Exception {
    connect(block.formatted(most));
    assertThatThrownBy(() -> connect(block.formatted(most + 1))).hasMessageContaining("FLOE-1003");
  }

  /** Connecting only reads the file. */
  private void connect(String block) throws IOException, SQLException {
    Path file =
        Files.writeString(
            folder.resolve("floe.yml"),
            "{ version: '0.2', connections: { db: { " + block + " } } }");
    DriverManager.getConnection("jdbc:floe:" + file).close();
  }
}
