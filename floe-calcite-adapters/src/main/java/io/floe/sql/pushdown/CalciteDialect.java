package io.floe.sql.pushdown;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import com.google.common.collect.Range;
import io.floe.error.FloeException;
import io.floe.source.Comparison;
import io.floe.source.Dialect;
import io.floe.source.FetchFormat;
import io.floe.source.FetchSpec;
import io.floe.source.PushdownSupport;
import io.floe.source.Term;
import io.floe.source.driver.Product;
import io.floe.sql.parse.SelectTree;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.DateString;

/**
 * The dialect of a database that has no profile: it uses Calcite's dialect for that database, and
 * writes only the simplest literals.
 */
public record CalciteDialect(SqlDialect calcite, Product product, boolean isKnown)
    implements Dialect {
  /** The longest number that every database keeps exactly. */
  private static final int MOST_DIGITS = 28;

  /** Some databases clamp other dates. */
  private static final Range<Integer> COMMON_YEARS = Range.closed(1970, 2078);

  /** No database escapes these, and every character set has them. */
  private static final Pattern PLAIN_TEXT = Pattern.compile("[ -~&&[^'\\\\]]{1,255}");

  @SuppressWarnings("deprecation") // Its successor needs a JDBC connection.
  public static Dialect of(Product product) {
    // getProduct lacks the newer ones, such as Snowflake, whose constant is their name.
    SqlDialect.DatabaseProduct known =
        Enums.getIfPresent(SqlDialect.DatabaseProduct.class, Ascii.toUpperCase(product.name()))
            .or(SqlDialect.getProduct(product.name(), product.version()));
    return new CalciteDialect(
        known.getDialect(), product, known != SqlDialect.DatabaseProduct.UNKNOWN);
  }

  /** Where Calcite knows no quotes, the driver's are used. */
  @Override
  public String identifier(String name) {
    String quoted = calcite.quoteIdentifier(name);
    if (isKnown && !quoted.equals(name)) {
      return quoted;
    }
    String quote = product.quote().strip();
    if (quote.isEmpty() && !name.matches("\\w+")) {
      throw FloeException.unsupported(
          "The name " + name + " in " + product.name() + ", which has no quotes for names,",
          "Select it with floe.native_query");
    }
    return quote + name.replace(quote, quote + quote) + quote;
  }

  @Override
  public Optional<String> literal(Column column, Object value) {
    if (value instanceof BigDecimal number) {
      return Optional.of(number.toPlainString()).filter(digits -> digits.length() <= MOST_DIGITS);
    }
    if (value instanceof LocalDate date && isKnown && COMMON_YEARS.contains(date.getYear())) {
      return Optional.of(
          SqlLiteral.createDate(new DateString(date.toString()), SqlParserPos.ZERO)
              .toSqlString(calcite)
              .getSql());
    }
    return value instanceof String text && PLAIN_TEXT.matcher(text).matches()
        ? Optional.of(text(text))
        : Optional.empty();
  }

  /**
   * The user has asked for ranges or a watermark, so even an unknown database is given the
   * standard's literal.
   */
  @Override
  public Optional<String> compareRoughly(Term term, Comparison operator, LocalDate day) {
    return (term.is(ColumnType.Kind.DATE) || term.is(ColumnType.Kind.TIMESTAMP))
            && COMMON_YEARS.contains(day.getYear())
        ? Optional.of(
            operator.of(
                term.sql(), literal(term.column(), day).orElse("DATE " + text(day.toString()))))
        : Optional.empty();
  }

  @Override
  public int longestWhere() {
    return 30_000;
  }

  @Override
  public FetchSpec computedNumber() {
    return FetchSpec.plain(FetchFormat.TEXT);
  }

  @Override
  public PushdownSupport supportOfComputed() {
    return PushdownSupport.FILTER;
  }

  @Override
  public Optional<String> join(String kind) {
    return Optional.empty();
  }

  /** Calcite writes a sample SELECT, which shows where TOP, FETCH or LIMIT goes. */
  @Override
  public Optional<String> limited(String columns, String from, long rows) {
    if (!isKnown || rows == 0 || rows > Integer.MAX_VALUE) {
      return Optional.empty();
    }
    SqlSelect model = SelectTree.of(List.of(SqlIdentifier.STAR), List.of("x"));
    model.setFetch(SqlLiteral.createExactNumeric(String.valueOf(rows), SqlParserPos.ZERO));
    String sql = CharMatcher.whitespace().collapseFrom(model.toSqlString(calcite).getSql(), ' ');
    Matcher parts = Pattern.compile("(.*)\\* FROM \\S+(.*)").matcher(sql);
    return parts.matches()
        ? Optional.of(parts.group(1) + columns + " FROM " + from + parts.group(2))
        : Optional.empty();
  }

  /** SQL Server, for one, takes neither WITH nor ORDER BY in a subquery. */
  @Override
  public boolean nestsQueries() {
    return false;
  }
}
