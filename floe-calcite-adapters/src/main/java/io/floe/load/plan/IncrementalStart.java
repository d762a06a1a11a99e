package io.floe.load.plan;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import io.floe.batch.Cancellation;
import io.floe.batch.CellReader;
import io.floe.clickhouse.probe.MaxValueQuery;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.Entity;
import io.floe.config.sync.Watermark;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.gate.cast.ColumnMapping;
import io.floe.ledger.Ledger;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import io.floe.ledger.TargetId;
import io.floe.ledger.WatermarkState;
import io.floe.type.Cell;
import io.floe.type.CellOrder;
import io.floe.type.CellText;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds the watermark from which an incremental load reads, and stores what the next run needs. It
 * looks only when first asked, which a load does once it has the table's turn.
 */
public final class IncrementalStart {
  private final Watermark watermark;
  private final Column column;
  private final ZoneId zone;
  private final WriteRequest request;
  private final Ledger ledger;
  private final String entity;
  private final boolean readsAll;
  private final boolean isReplay;
  private final Cancellation cancellation;
  private final Supplier<Position> position = Suppliers.memoize(this::find);

  private record Position(Instant at, WatermarkState before, Optional<Cell> start) {}

  /**
   * @param mapping of the watermark's column
   * @param readsAll whether the rows that the target has are to be read again
   */
  public IncrementalStart(
      Entity entity,
      ColumnMapping mapping,
      WriteRequest request,
      LoadPlan.Purpose purpose,
      boolean readsAll,
      Ledger ledger,
      Cancellation cancellation) {
    this.readsAll = readsAll;
    this.isReplay = purpose == LoadPlan.Purpose.REPLAY;
    this.watermark = entity.watermark().orElseThrow();
    this.column = mapping.target();
    this.zone = mapping.input().map(input -> input.column().zone()).orElse(ZoneOffset.UTC);
    this.request = request;
    this.cancellation = cancellation;
    this.ledger = ledger;
    this.entity = entity.name();
    check(entity, mapping);
  }

  public String column() {
    return column.name();
  }

  /** The least watermark to read, or none to read everything. */
  public Optional<Cell> start() {
    return position.get().start;
  }

  /** A start from its {@link CellText}. */
  public Optional<Cell> parse(String text) {
    Cell cell = new Cell();
    cell.setText(text);
    return Optional.of(cell)
        .filter(any -> CellReader.parse(isTime() ? column.type() : ColumnType.ANY_DECIMAL, cell));
  }

  /** Called with {@code UNKNOWN} before the target changes, and again with the outcome. */
  public void store(RunLog log, String runId, TargetState state) {
    Position now = position.get();
    // A replayed row may be the newest by far, so the start is kept as after a run that is not
    // settled.
    log.storeWatermark(
        TargetId.of(request),
        entity,
        switch (isReplay && state == TargetState.PUBLISHED ? TargetState.PARTIAL : state) {
          case UNTOUCHED -> now.before;
          case PUBLISHED -> new WatermarkState(now.at, null);
          case PARTIAL, UNKNOWN ->
              new WatermarkState(
                  now.before.readAt(),
                  new WatermarkState.Start(
                      runId, column.name(), now.start.map(CellText::of).orElse(null)));
        });
  }

  private Position find() {
    Instant now = RunRecord.now();
    WatermarkState before = ledger.watermark(TargetId.of(request), entity);
    // A time that lay ahead when its row was read says nothing of the rows before it, even once it
    // has passed.
    Instant limit = Comparators.min(now, requireNonNullElse(before.readAt(), now));
    Optional<Object> latest =
        switch (column.type().kind()) {
          case TIMESTAMP -> Optional.of(LocalDateTime.ofInstant(limit, ZoneOffset.UTC));
          case DATE -> Optional.of(LocalDate.ofInstant(limit, zone));
          default -> Optional.empty();
        };
    Optional<Cell> start =
        readsAll || request.target().isNew()
            ? Optional.empty()
            : MaxValueQuery.of(request, column, latest, cancellation).filter(this::lookBack);
    WatermarkState.Start unsettled = before.unsettled();
    return new Position(
        now,
        before,
        unsettled == null
            ? start
            : start.flatMap(
                own ->
                    startOf(unsettled)
                        .map(earlier -> Comparators.min(own, earlier, CellOrder::compare))));
  }

  /** Moves a value back. Returns false if that leaves the calendar. */
  private boolean lookBack(Cell value) {
    if (!isTime()) {
      value.setDecimal(value.decimal().subtract(watermark.number()));
      return true;
    }
    boolean isDate = value.form() == Cell.Form.DATE;
    LocalDateTime highest =
        isDate ? LocalDate.ofEpochDay(value.number()).atStartOfDay() : value.timestamp();
    LocalDateTime earlier =
        LocalDateTime.ofInstant(
            watermark.time().before(highest.toInstant(ZoneOffset.UTC)), ZoneOffset.UTC);
    value.setValue(isDate ? earlier.toLocalDate() : earlier);
    return earlier.getYear() > 1;
  }

  /** None if that run read everything, or went by another column. */
  private Optional<Cell> startOf(WatermarkState.Start run) {
    return parse(nullToEmpty(run.from())).filter(any -> run.column().equals(column.name()));
  }

  private boolean isTime() {
    return column.type().kind() == ColumnType.Kind.DATE
        || column.type().kind() == ColumnType.Kind.TIMESTAMP;
  }

  private void check(Entity entity, ColumnMapping mapping) {
    String subject = "The watermark %s of the entity %s ".formatted(column.name(), entity.name());
    if (!MaxValueQuery.isOrdered(column.type())
        || mapping.mask().isPresent()
        || request.target().ephemeral().contains(column.name())) {
      throw new FloeException(
          ErrorCode.UNFIT_TARGET,
          subject + "is not stored as an integer, a decimal, a date or a timestamp",
          "Choose such a column, with no PII strategy");
    }
    if (isTime() ? watermark.number().signum() != 0 : !watermark.time().isZero()) {
      throw new FloeException(
          ErrorCode.CONFIG_INVALID,
          subject + "is a " + column.type() + ", which its lookback does not fit",
          isTime() ? "Write an ISO 8601 duration, such as PT1H or P2D" : "Write a number");
    }
  }
}
