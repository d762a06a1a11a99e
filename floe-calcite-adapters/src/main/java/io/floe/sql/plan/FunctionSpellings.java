package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import io.floe.error.FloeException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites calls in the spelling of ClickHouse or PostgreSQL, and knows what to write for others.
 */
final class FunctionSpellings extends SqlShuttle {
  private static final Pattern MISSING =
      Pattern.compile("No match found for function signature (\\w+)\\(");

  private static final Set<String> UNITS =
      Set.of("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND");

  /** By a pattern of the function's name. */
  private static final Map<String, String> SUBSTITUTES =
      ImmutableMap.<String, String>builder()
          .put("nvl|isnull|assumeNotNull", "COALESCE(x, y), or x IS NULL")
          .put("i?if|multiIf|decode|nvl2", "CASE WHEN ... THEN ... ELSE ... END")
          .put("toString|str", "CAST(x AS VARCHAR)")
          .put(
              "toU?Int\\d+.*|toFloat\\d+.*|toDecimal\\d+.*|to_number",
              "CAST(x AS BIGINT), DOUBLE or DECIMAL")
          .put("toDate(32)?|date", "CAST(x AS DATE)")
          .put("toDateTime(64)?|datetime", "CAST(x AS TIMESTAMP)")
          .put(
              "toStartOf\\w+|toMonday|trunc|dateTrunc",
              "date_trunc('month', x), with the unit that is wanted")
          .put(
              "toYear|toMonth|toDayOf\\w+|toHour|toYYYYMM(DD)?|datepart",
              "EXTRACT(YEAR FROM x), with the field that is wanted")
          .put("today|curdate", "CURRENT_DATE")
          .put("getdate|sysdate|now64", "now()")
          .put("date_?diff|age", "d2 - d1 for dates, or TIMESTAMPDIFF(DAY, t1, t2)")
          .put("date_?(add|sub)|(add|subtract)(Days|Months|Years|Hours)", "x + INTERVAL '1 day'")
          .put("date_format|formatDateTime|strftime", "to_char(x, 'YYYY-MM-DD')")
          .put("uniq\\w*|approx_distinct", "count(DISTINCT x)")
          .put(
              "(count|sum|avg|min|max)_?If",
              "count(*) FILTER (WHERE ...), with the aggregate that is wanted")
          .put("group_?concat|groupArray", "string_agg(x, ',')")
          .put("len|lengthUTF8", "char_length(x)")
          .put("mid|substr|substringUTF8", "substring(x, start, length)")
          .put("instr|locate|charindex|strpos", "position(part IN x)")
          .put("lcase|ucase|lowerUTF8|upperUTF8", "lower(x) or upper(x)")
          .put("btrim|trim(Both|Left|Right)", "trim(x)")
          .put("replaceAll", "replace(x, old, new)")
          .put("JSONExtract\\w*|jsonb?_extract\\w*", "JSON_VALUE(x, '$.name')")
          .buildOrThrow();

  /** The remedy, if Calcite's message is of a function that it lacks. */
  static Optional<String> substituteFor(String message) {
    return MISSING
        .matcher(message)
        .results()
        .findFirst()
        .map(
            missing ->
                SUBSTITUTES.entrySet().stream()
                    .filter(known -> missing.group(1).matches("(?i)" + known.getKey()))
                    .map(known -> "Write " + known.getValue())
                    .findFirst()
                    .orElse(
                        "Check its name and arguments. A database's own functions run inside floe.native_query"));
  }

  @Override
  public @Nullable SqlNode visit(SqlCall written) {
    SqlCall call = (SqlCall) requireNonNull(super.visit(written));
    SqlParserPos at = call.getParserPosition();
    if (call.getOperator() instanceof SqlQuantifyOperator
        && call.operand(1) instanceof SqlNodeList list
        && list.size() == 1) {
      return overElements(call, list.get(0));
    }
    String name = Ascii.toUpperCase(call.getOperator().getName());
    return switch (name + "/" + call.operandCount()) {
      case "NOW/0" -> new SqlIdentifier("CURRENT_TIMESTAMP", at);
      case "COUNT/0" -> SqlStdOperatorTable.COUNT.createCall(at, SqlIdentifier.star(at));
      case "IFNULL/2" -> SqlStdOperatorTable.COALESCE.createCall(at, call.getOperandList());
      case "DATE_TRUNC/2" -> truncated(call.operand(0), call.operand(1), at);
      default -> call;
    };
  }

  /**
   * Calcite takes ANY(x) for a list of one value, and would compare with the whole text of an
   * array.
   */
  private static SqlNode overElements(SqlCall comparison, SqlNode array) {
    if (array.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
      comparison.setOperand(
          1, new SqlNodeList(((SqlCall) array).getOperandList(), array.getParserPosition()));
    } else if (!(array instanceof SqlNumericLiteral)) {
      throw FloeException.unsupported(
          "ANY or ALL over an array, which is read as a text,",
          "Search it in the source's own SQL with floe.native_query, or write IN with a list");
    }
    return comparison;
  }

  private static SqlNode truncated(SqlNode written, SqlNode value, SqlParserPos at) {
    String unit =
        written instanceof SqlCharStringLiteral text
            ? Ascii.toUpperCase(text.getValueAs(String.class))
            : written instanceof SqlIntervalQualifier bare
                ? Ascii.toUpperCase(requireNonNullElse(bare.timeFrameName, bare.getUnit().name()))
                : "";
    if (!UNITS.contains(unit)) {
      throw FloeException.unsupported(
          "This unit of date_trunc",
          "Write 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute' or 'second' first");
    }
    // Calcite's WEEK starts on Sunday.
    return SqlStdOperatorTable.FLOOR.createCall(
        at,
        value,
        unit.equals("WEEK")
            ? new SqlIntervalQualifier("ISOWEEK", at)
            : new SqlIntervalQualifier(TimeUnit.valueOf(unit), null, at));
  }
}
