package io.floe.sql.plan;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/** Matches a column by its exact name first, and else in any letter case. */
final class NameMatcher implements SqlNameMatcher {
  private static final SqlNameMatcher EXACT = SqlNameMatchers.withCaseSensitive(true);
  private static final SqlNameMatcher ANY_CASE = SqlNameMatchers.withCaseSensitive(false);

  @Override
  public boolean isCaseSensitive() {
    return false;
  }

  @Override
  public boolean matches(String string, String name) {
    return ANY_CASE.matches(string, name);
  }

  @Override
  public <K extends List<String>, V> @Nullable V get(
      Map<K, V> map, List<String> prefixNames, List<String> names) {
    return ANY_CASE.get(map, prefixNames, names);
  }

  @Override
  public String bestString() {
    return ANY_CASE.bestString();
  }

  @Override
  public @Nullable RelDataTypeField field(RelDataType row, String name) {
    RelDataTypeField exact = EXACT.field(row, name);
    return exact != null ? exact : ANY_CASE.field(row, name);
  }

  @Override
  public int frequency(Iterable<String> names, String name) {
    int exact = EXACT.frequency(names, name);
    return exact > 0 ? exact : ANY_CASE.frequency(names, name);
  }

  @Override
  public Set<String> createSet() {
    return EXACT.createSet();
  }
}
