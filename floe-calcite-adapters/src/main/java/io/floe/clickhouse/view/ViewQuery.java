package io.floe.clickhouse.view;

import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.SqlToken;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A view's SELECT as ClickHouse prints it, with a database before each table's name. */
public record ViewQuery(String sql) {
  /** The same query over another table, which goes by the first one's name. */
  public String reading(TableName source, TableName other) {
    List<SqlToken> tokens = SqlToken.of(sql);
    StringBuilder rewritten = new StringBuilder();
    int copied = 0;
    for (int place = 0; place < tokens.size(); place++) {
      if (SqlToken.tableAt(tokens, place).equals(Optional.of(source))) {
        rewritten
            .append(sql, copied, tokens.get(place).start())
            .append(replacement(tokens, place, source, other));
        copied = tokens.get(place + 2).end();
      }
    }
    return rewritten.append(sql.substring(copied)).toString();
  }

  /** Each mention of a table. A column with its table's alias in front is among them. */
  List<TableName> tables() {
    List<SqlToken> tokens = SqlToken.of(sql);
    return IntStream.range(0, tokens.size())
        .mapToObj(place -> SqlToken.tableAt(tokens, place))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Whether it reads a table of that name with no database in front. */
  boolean readsUnqualified(String table) {
    List<SqlToken> tokens = SqlToken.of(sql);
    return IntStream.range(1, tokens.size())
        .anyMatch(
            place ->
                tokens.get(place - 1).text().matches("FROM|JOIN")
                    && tokens.get(place).value().equals(table)
                    && !SqlToken.isAt(tokens, place + 1, ".")
                    && !SqlToken.isAt(tokens, place + 1, "("));
  }

  private static String replacement(
      List<SqlToken> tokens, int place, TableName source, TableName other) {
    if (SqlToken.isAt(tokens, place + 3, ".")) {
      return Sql.name(source.table());
    }
    boolean isASet =
        SqlToken.isAt(tokens, place - 1, "(") || SqlToken.isAt(tokens, place - 1, "IN");
    return isASet || SqlToken.isAt(tokens, place + 3, "AS")
        ? other.sql()
        : other.sql() + " AS " + Sql.name(source.table());
  }
}
