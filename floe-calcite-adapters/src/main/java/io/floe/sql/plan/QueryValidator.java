package io.floe.sql.plan;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cancellation;
import io.floe.sql.type.ExactCoercion;
import io.floe.sql.type.SqlTypes;
import java.util.List;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlLibrary;
import org.apache.calcite.sql.fun.SqlLibraryOperatorTableFactory;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's validator, which also stops at a cancel, and lets GROUP BY and HAVING name an alias.
 */
final class QueryValidator extends SqlValidatorImpl {
  static final SqlOperatorTable OPERATORS =
      SqlLibraryOperatorTableFactory.INSTANCE.getOperatorTable(
          SqlLibrary.STANDARD, SqlLibrary.POSTGRESQL);

  private static final SqlConformance CONFORMANCE =
      new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
        // Calcite would let an alias win over a column of the same name.
        @Override
        public boolean isGroupByAlias() {
          return false;
        }

        @Override
        public boolean isHavingAlias() {
          return false;
        }
      };

  private final Cancellation cancellation;

  QueryValidator(CalciteCatalogReader reader, SqlTypes types, Cancellation cancellation) {
    super(
        OPERATORS,
        reader,
        types,
        SqlValidator.Config.DEFAULT
            .withConformance(CONFORMANCE)
            .withIdentifierExpansion(true)
            .withDefaultNullCollation(NullCollation.LAST)
            .withTypeCoercionFactory((factory, owner) -> new ExactCoercion(types, owner)));
    this.cancellation = cancellation;
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode expression) {
    cancellation.check();
    return super.deriveType(scope, expression);
  }

  @Override
  protected void validateGroupClause(SqlSelect select) {
    SqlNodeList keys = select.getGroup();
    SqlNode having = select.getHaving();
    if (keys != null) {
      select.setGroupBy((SqlNodeList) keys.accept(new Aliases(select)));
    }
    if (having != null) {
      select.setHaving(having.accept(new Aliases(select)));
    }
    super.validateGroupClause(select);
  }

  /** Puts the selected expression in place of a name that is its alias, and no column. */
  private final class Aliases extends SqlShuttle {
    private final SqlSelect select;

    Aliases(SqlSelect select) {
      this.select = select;
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
      return call.isA(SqlKind.QUERY) ? call : super.visit(call);
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
      SqlNameMatcher names = getCatalogReader().nameMatcher();
      if (!name.isSimple()
          || !getWhereScope(select)
              .findQualifyingTableNames(name.getSimple(), name, names)
              .isEmpty()) {
        return name;
      }
      List<SqlNode> selected =
          select.getSelectList().stream()
              .filter(
                  item ->
                      item.getKind() == SqlKind.AS
                          && names.matches(
                              requireNonNull(SqlValidatorUtil.alias(item)), name.getSimple()))
              .toList();
      return selected.size() == 1 ? SqlUtil.stripAs(selected.get(0)) : name;
    }
  }
}
