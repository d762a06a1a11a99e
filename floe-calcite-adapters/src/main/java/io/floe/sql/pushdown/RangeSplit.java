package io.floe.sql.pushdown;

import io.floe.batch.Execution;
import io.floe.config.PartitionSpec;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Spelling;
import io.floe.source.Comparison;
import io.floe.source.PushdownSupport;
import io.floe.source.Term;
import io.floe.type.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Cuts a SELECT into ranges of one column. The first and the last are open, so that every row is in
 * exactly one, whatever its bounds were.
 *
 * @param table present if the driver has chosen the split itself. The bounds are then the whole
 *     table's, which its index gives at once
 */
record RangeSplit(RangePredicate predicate, int count, Optional<SourceSelect> table) {

  /** The last argument names the table or the query, for an error. */
  static RangeSplit of(SourceSelect whole, PartitionSpec partition, String subject) {
    List<String> names = whole.terms().stream().map(term -> term.column().name()).toList();
    Optional<String> name = Spelling.resolve(partition.column(), names);
    if (name.isEmpty()) {
      throw new FloeException(
          ErrorCode.CONFIG_INVALID,
          "The partition column " + partition.column() + " is not in " + subject,
          Spelling.suggest(partition.column(), names));
    }
    Term term = whole.terms().get(names.indexOf(name.get()));
    RangePredicate predicate = new RangePredicate(whole.dialect(), term);
    Object sample =
        TermTranslator.isExact(term) ? BigDecimal.ONE : LocalDateTime.of(2000, 1, 1, 0, 0);
    if (term.type().isBytes() || predicate.test(Comparison.LESS_THAN, sample).isEmpty()) {
      throw new FloeException(
          ErrorCode.CONFIG_INVALID,
          "The partition column %s of %s is a %s, which its database cannot be asked to split"
              .formatted(term.column().name(), subject, term.type()),
          "Choose an integer column or, in a database whose dates the driver can spell, a date or a timestamp");
    }
    return new RangeSplit(predicate, partition.count(), Optional.empty());
  }

  boolean isAutomatic() {
    return table.isPresent();
  }

  /**
   * Asks the source for the least and the greatest value, and spreads the cuts evenly between them.
   * Returns each range's conditions.
   */
  List<List<String>> ranges(SourceSelect query, SourceReader reader, Execution execution) {
    List<Object> cuts =
        bounds(table.orElse(query), reader, execution).map(this::cuts).orElse(List.of());
    List<List<String>> ranges = new ArrayList<>();
    List<String> above = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Object cut : cuts) {
      Optional<String> below = predicate.test(Comparison.LESS_THAN, cut).filter(seen::add);
      if (below.isPresent()) {
        ranges.add(
            Stream.concat(
                    above.stream(),
                    Stream.of(ranges.isEmpty() ? predicate.orNull(below.get()) : below.get()))
                .toList());
        if (keepsOrder()) {
          above.clear();
        }
        above.add(predicate.test(Comparison.GREATER_THAN_OR_EQUAL, cut).orElseThrow());
      }
    }
    ranges.add(List.copyOf(above));
    return ranges;
  }

  @Override
  public String toString() {
    return count + " by " + predicate.term().column().name();
  }

  /**
   * Whether a value above one cut is above all earlier cuts. Not so in a YEAR column, where 68
   * means 2068 and so is after 1950.
   */
  private boolean keepsOrder() {
    return !predicate.term().is(ColumnType.Kind.INTEGER)
        || predicate.term().supports(PushdownSupport.FILTER);
  }

  /** Absent if there are no rows, or a bound is not a value of its type. */
  private Optional<List<Object>> bounds(
      SourceSelect query, SourceReader reader, Execution execution) {
    Term term = predicate.term();
    Term stored = new Term(term.sql(), term.source().as(term.column().in(ZoneOffset.UTC)));
    SourceSelect sample =
        query.selecting(
            List.of(stored.as("MIN(" + term.sql() + ")"), stored.as("MAX(" + term.sql() + ")")));
    // Stand-ins such as 9999-12-31, and SQLite's text among numbers, would leave all rows to one
    // range.
    for (Optional<String> usual :
        TermTranslator.isExact(term)
            ? List.of(predicate.test(Comparison.LESS_THAN, BigDecimal.valueOf(Long.MAX_VALUE)))
            : List.of(
                sinceYear(1900).or(() -> sinceYear(1971)),
                predicate.test(
                    Comparison.LESS_THAN, LocalDateTime.now(ZoneOffset.UTC).plusYears(1)))) {
      sample = usual.map(sample::where).orElse(sample);
    }
    try {
      List<Object> bounds =
          Arrays.stream(new SourceRelation(reader, sample).readAll(execution).get(0))
              .filter(Objects::nonNull)
              .toList();
      return Optional.of(bounds).filter(both -> both.size() == 2);
    } catch (FloeException e) {
      if (e.code() != ErrorCode.INEXPRESSIBLE_VALUE) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private Optional<String> sinceYear(int year) {
    return predicate.test(Comparison.GREATER_THAN_OR_EQUAL, LocalDateTime.of(year, 1, 3, 0, 0));
  }

  /** In ascending order. */
  private List<Object> cuts(List<Object> bounds) {
    BigDecimal least = position(bounds.get(0));
    BigDecimal width = position(bounds.get(1)).subtract(least).max(BigDecimal.ZERO);
    List<Object> cuts = new ArrayList<>();
    for (int index = 1; index < count; index++) {
      BigDecimal share = width.multiply(BigDecimal.valueOf(index));
      BigDecimal cut = least.add(share.divide(BigDecimal.valueOf(count), 0, RoundingMode.CEILING));
      cuts.add(
          TermTranslator.isExact(predicate.term())
              ? cut
              : LocalDateTime.ofEpochSecond(cut.longValue(), 0, ZoneOffset.UTC));
    }
    return cuts;
  }

  /** A number, or a time's epoch second. */
  private static BigDecimal position(Object value) {
    Object time = value instanceof LocalDate date ? date.atStartOfDay() : value;
    return new BigDecimal(
        String.valueOf(
            time instanceof LocalDateTime moment ? moment.toEpochSecond(ZoneOffset.UTC) : value));
  }
}
