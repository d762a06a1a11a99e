package io.floe.sql.pushdown;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import io.floe.error.FloeException;
import io.floe.source.Dialect;
import io.floe.source.FetchFormat;
import io.floe.source.FetchSpec;
import io.floe.source.driver.Product;
import io.floe.sql.parse.SelectTree;
import io.floe.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Names and row limits for a database that has no profile, as Calcite writes them for it. */
public record CalciteDialect(SqlDialect calcite, Product product, boolean isKnown)
    implements Dialect {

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
    return Optional.empty();
  }

  @Override
  public FetchSpec computedNumber() {
    return FetchSpec.plain(FetchFormat.TEXT);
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
}
