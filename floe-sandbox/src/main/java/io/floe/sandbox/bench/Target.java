package io.floe.sandbox.bench;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** A performance goal: a ratio of two cases' measures, and the most that it should be. */
record Target(String label, Case measured, Case base, ToDoubleFunction<Measure> part, double most) {
  static final List<Target> ALL =
      List.of(
          time("Cold floe run, jdbc / tuned JDBC copy", Case.COLD_JDBC_RUN, Case.COLD_COPY, 0.5),
          time("Cold floe sql, jdbc / tuned JDBC copy", Case.COLD_JDBC_SQL, Case.COLD_COPY, 0.5),
          time("Cold floe run, ODBC / tuned JDBC copy", Case.COLD_ODBC_RUN, Case.COLD_COPY, 0.8),
          time("Cold floe sql, ODBC / tuned JDBC copy", Case.COLD_ODBC_SQL, Case.COLD_COPY, 0.8),
          time(
              "Cold floe run of 100 rows / one plain row",
              Case.COLD_SMALL_RUN,
              Case.COLD_INSERT,
              3),
          time("ODBC, one reader / bare ODBC fetch", Case.ODBC_SINGLE, Case.ODBC_FETCH, 1.2),
          time("ODBC / tuned JDBC copy", Case.ODBC, Case.JDBC_COPY, 1 / 1.5),
          time("ODBC, isolated / in process", Case.ODBC_ISOLATED, Case.ODBC_SINGLE, 1.15),
          time("jdbc / tuned JDBC copy", Case.JDBC, Case.JDBC_COPY, 1 / 3.0),
          time("jdbc / postgresql()", Case.JDBC, Case.POSTGRESQL, 0.8),
          time("MySQL: ODBC / tuned JDBC copy", Case.MYSQL_ODBC, Case.MYSQL_COPY, 1 / 1.5),
          time("MySQL: jdbc / tuned JDBC copy", Case.MYSQL_JDBC, Case.MYSQL_COPY, 1 / 1.5),
          time("Rules / no entity", Case.JDBC, Case.NO_ENTITY, 1.15),
          time("Rules / no entity, shuffled keys", Case.SHUFFLED, Case.SHUFFLED_NO_ENTITY, 1.4),
          time("One-row INSERT / clickhouse-jdbc", Case.INSERTS, Case.PLAIN_INSERTS, 10),
          time("200 columns / 8, for as many values", Case.WIDE, Case.JDBC, 1.5),
          time(
              "Merge into one of 36 months / of one",
              Case.MERGE_MANY_MONTHS,
              Case.MERGE_ONE_MONTH,
              1.5),
          time(
              "Full read with deletes / overwrite",
              Case.MIRROR_DELETE,
              Case.MIRROR_OVERWRITE,
              1.15),
          time("Verify / load", Case.MIRROR_VERIFY, Case.MIRROR_DELETE, 2),
          time("10% rejected / 1%", Case.FAULTY, Case.JDBC, 1.5),
          time("jdbc, 10 times the rows: time", Case.KEYLESS_LARGE, Case.KEYLESS, 11),
          memory("jdbc, 10 times the rows: peak RSS", Case.KEYLESS_LARGE, Case.KEYLESS),
          time("ODBC, 10 times the rows: time", Case.ODBC_KEYLESS_LARGE, Case.ODBC_KEYLESS, 11),
          memory("ODBC, 10 times the rows: peak RSS", Case.ODBC_KEYLESS_LARGE, Case.ODBC_KEYLESS),
          memory(
              "Small append, large / empty table: peak RSS", Case.FEW_TO_FULL, Case.FEW_TO_EMPTY));

  private static Target time(String label, Case measured, Case base, double most) {
    return new Target(label, measured, base, Measure::seconds, most);
  }

  private static Target memory(String label, Case measured, Case base) {
    return new Target(label, measured, base, Measure::peakMegabytes, 1.15);
  }

  /** Absent unless both cases ran. */
  Optional<Double> ratio(Map<Case, Measure> measures) {
    Measure first = measures.get(measured);
    Measure second = measures.get(base);
    return first == null || second == null
        ? Optional.empty()
        : Optional.of(part.applyAsDouble(first) / part.applyAsDouble(second));
  }
}
