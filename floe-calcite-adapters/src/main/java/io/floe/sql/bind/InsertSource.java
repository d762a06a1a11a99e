package io.floe.sql.bind;

import com.google.common.collect.Lists;
import io.floe.batch.Execution;
import io.floe.clickhouse.schema.WantedColumn;
import io.floe.config.Entity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.RowWindow;
import io.floe.sql.parse.Command;
import io.floe.sql.plan.Query;
import io.floe.sql.plan.QueryPlanner;
import io.floe.sql.plan.RowConditions;
import io.floe.sql.relation.ColumnLineage;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.Relation;
import io.floe.sql.relation.RowsRelation;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an INSERT, before its columns are matched.
 *
 * @param queries one for each set of parameters, or one for them all
 * @param rowsPerSet in the latter case
 */
record InsertSource(QueryPlanner planner, List<Query> queries, int sets, OptionalInt rowsPerSet) {
  static InsertSource of(
      Command.Planned command,
      SqlInsert insert,
      List<List<@Nullable Object>> sets,
      QueryPlanner planner) {
    Optional<InsertSource> oneRow =
        sets.size() > 1 && insert.getSource() instanceof SqlSelect select
            ? asValues(select, sets, planner)
            : Optional.empty();
    if (oneRow.isPresent()) {
      return oneRow.get();
    }
    if (insert.getSource().getKind() != SqlKind.VALUES) {
      return new InsertSource(
          planner,
          sets.stream()
              .map(set -> planner.analyse(((SqlInsert) command.bind(set)).getSource()))
              .toList(),
          sets.size(),
          OptionalInt.empty());
    }
    if (command.byName()) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "VALUES has no names for BY NAME to match",
          "List the columns after the table's name");
    }
    return of((SqlCall) insert.getSource(), sets, planner);
  }

  /** A SELECT of one row with no FROM is planned once for all sets of parameters, as VALUES is. */
  private static Optional<InsertSource> asValues(
      SqlSelect select, List<List<@Nullable Object>> sets, QueryPlanner planner) {
    List<SqlNode> items = select.getSelectList();
    boolean isBare =
        select.getOperandList().stream()
            .allMatch(
                clause ->
                    clause == null || clause.equals(items) || SqlNodeList.isEmptyList(clause));
    if (!isBare
        || !items.stream()
            .allMatch(
                item ->
                    RowConditions.isOfOneRow(item)
                        && !computesWithDecimal(SqlUtil.stripAs(item), sets))) {
      return Optional.empty();
    }
    SqlParserPos at = select.getParserPosition();
    InsertSource rows =
        of(
            SqlStdOperatorTable.VALUES.createCall(
                at,
                SqlStdOperatorTable.ROW.createCall(at, Lists.transform(items, SqlUtil::stripAs))),
            sets,
            planner);
    List<String> names =
        IntStream.range(0, items.size())
            .mapToObj(index -> SqlValidatorUtil.alias(items.get(index), index))
            .toList();
    return Optional.of(
        new InsertSource(
            planner, List.of(new Query(rows.root(), names)), rows.sets, rows.rowsPerSet));
  }

  /**
   * In a SELECT, a decimal parameter's own digits decide those of a result, so each set needs its
   * own plan.
   */
  private static boolean computesWithDecimal(SqlNode item, List<List<@Nullable Object>> sets) {
    List<Integer> parameters = new ArrayList<>();
    item.accept(
        new SqlShuttle() {
          @Override
          public SqlNode visit(SqlDynamicParam parameter) {
            parameters.add(parameter.getIndex());
            return parameter;
          }
        });
    return item instanceof SqlCall
        && sets.stream()
            .anyMatch(
                set -> parameters.stream().map(set::get).anyMatch(BigDecimal.class::isInstance));
  }

  private static InsertSource of(
      SqlCall rows, List<List<@Nullable Object>> sets, QueryPlanner planner) {
    ValuesRows values = new ValuesRows(rows, sets, planner);
    return new InsertSource(
        planner,
        List.of(planner.select(List.of(SqlIdentifier.star(SqlParserPos.ZERO)), values.relation())),
        sets.size(),
        OptionalInt.of(values.rowsPerSet()));
  }

  static InsertSource of(Entity entity, QueryPlanner planner) {
    return of(
        planner,
        entity.query().orElseThrow() instanceof Entity.OwnQuery
            ? planner.analyse(entity)
            : planner.selectAll(List.of("src", entity.name())));
  }

  /** All of a relation that goes by that name. */
  static InsertSource of(String name, Relation rows, QueryPlanner planner) {
    return of(planner, planner.selectAll(name, rows));
  }

  private static InsertSource of(QueryPlanner planner, Query query) {
    return new InsertSource(planner, List.of(query), 1, OptionalInt.empty());
  }

  /** No rows, in text columns of those names. */
  static InsertSource empty(List<String> names, QueryPlanner planner) {
    Relation none = RowsRelation.of(Lists.transform(names, Column::text), List.of());
    return of("values", none, planner);
  }

  List<String> names() {
    return queries.get(0).names();
  }

  RelNode root() {
    return queries.get(0).root();
  }

  /** Only those columns, as close to the sources as they can be chosen. */
  InsertSource narrowed(List<Integer> columns) {
    return new InsertSource(
        planner,
        queries.stream().map(query -> planner.optimize(query.select(columns))).toList(),
        sets,
        rowsPerSet);
  }

  List<WantedColumn> wanted() {
    return queries.get(0).wanted();
  }

  InsertSource within(RowWindow window) {
    return new InsertSource(
        planner, queries.stream().map(query -> query.within(window)).toList(), sets, rowsPerSet);
  }

  /** With each large table read in that many ranges. A batch of parameters is many small reads. */
  InsertSource splitIfLarge(int count, Execution execution) {
    return count == 1 || queries.size() > 1
        ? this
        : over(relation -> relation.splitIfLarge(count, execution));
  }

  InsertSource over(UnaryOperator<Relation> reading) {
    return new InsertSource(
        planner, queries.stream().map(query -> query.over(reading)).toList(), sets, rowsPerSet);
  }

  QueryPlan plan(ParameterSetCounts counts) {
    if (rowsPerSet.isEmpty()) {
      return new Concatenation(queries.stream().map(Query::planForGate).toList(), counts);
    }
    IntStream.range(0, sets).forEach(set -> counts.add(set, rowsPerSet.getAsInt()));
    return queries.get(0).plan();
  }

  /**
   * A computed column has the zone of those that it comes from, where its target's type needs one.
   */
  Column inItsZone(Column column, int index, boolean intoTimestamp) {
    boolean isTimestamp = column.type().kind() == ColumnType.Kind.TIMESTAMP;
    boolean needsZone =
        isTimestamp
            ? !intoTimestamp
            : intoTimestamp
                && (column.type().isBytes() || column.type().kind() == ColumnType.Kind.DATE);
    if (!needsZone || !column.zone().equals(ZoneOffset.UTC)) {
      return column;
    }
    Column zoned = column.in(ColumnLineage.oneZone(ColumnLineage.of(root(), index)));
    return isTimestamp && !zoned.zone().equals(ZoneOffset.UTC) ? zoned.ofInstants() : zoned;
  }

  /** The names of the tables' columns that a column is computed from. */
  Stream<String> originsOf(int index) {
    return ColumnLineage.of(root(), index).map(origin -> origin.column().name());
  }

  /** Whether a column is computed from the {@code row_data} of one of those tables. */
  boolean readsRowDataOf(Set<String> tables) {
    return IntStream.range(0, names().size())
        .boxed()
        .flatMap(index -> ColumnLineage.of(root(), index))
        .anyMatch(
            origin ->
                origin.column().name().equals("row_data")
                    && tables.stream()
                        .anyMatch(origin.table().get(origin.table().size() - 1)::equalsIgnoreCase));
  }
}
