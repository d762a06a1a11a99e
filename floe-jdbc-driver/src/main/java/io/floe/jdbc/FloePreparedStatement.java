package io.floe.jdbc;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.parse.Command;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Calendar;
import java.util.List;
import org.apache.calcite.avatica.AvaticaUtils;
import org.jspecify.annotations.Nullable;

/** A command with parameters. Avatica's own setters would cut timestamps to milliseconds. */
final class FloePreparedStatement extends FloeStatement implements StreamlessParameters {
  private final Command command;
  private final @Nullable Object[] values;
  private final BitSet bound = new BitSet();
  private final List<List<@Nullable Object>> sets = new ArrayList<>();

  FloePreparedStatement(FloeConnection connection, Command command) {
    super(connection);
    this.command = command;
    this.values = new Object[command.parameterCount()];
  }

  @Override
  public boolean execute() throws SQLException {
    return run(command, parameters());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(command, parameters());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return AvaticaUtils.toSaturatedInt(executeLargeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(command, parameters());
  }

  @Override
  public void addBatch() throws SQLException {
    checkOpen();
    sets.add(parameters());
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    sets.clear();
  }

  /** All the sets of an INSERT are one load. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    List<List<@Nullable Object>> batch = List.copyOf(sets);
    clearBatch();
    boolean isOneLoad =
        command instanceof Command.Planned planned
            && planned.action().isInsert()
            && !batch.isEmpty();
    return runBatch(
        isOneLoad
            ? List.of(new Step(command, batch))
            : batch.stream().map(set -> new Step(command, List.of(set))).toList());
  }

  /** Null until it has run, as JDBC allows: a column's type may depend on a parameter. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    return openResultSet == null ? null : openResultSet.getMetaData();
  }

  @Override
  public ParameterMetaData getParameterMetaData() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void clearParameters() {
    bound.clear();
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    checkOpen();
    if (index < 1 || index > values.length) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE,
          "There is no parameter " + index,
          "The statement has " + values.length);
    }
    values[index - 1] = value == null ? null : JavaValues.toParameter(value);
    bound.set(index - 1);
  }

  /** The value keeps its own type: the gate or the comparison converts it without loss. */
  @Override
  public void setObject(int index, @Nullable Object value, int type) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setObject(int index, @Nullable Object value, int type, int scale)
      throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNull(int index, int type) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void setNull(int index, int type, String typeName) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBytes(int index, byte @Nullable [] value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDate(int index, @Nullable Date value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDate(int index, @Nullable Date value, @Nullable Calendar zone)
      throws SQLException {
    setObject(
        index,
        value == null || zone == null ? value : Calendars.wallClock(value, zone).toLocalDate());
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar zone)
      throws SQLException {
    setObject(
        index,
        value == null || zone == null
            ? value
            : Calendars.wallClock(value, zone).withNano(value.getNanos()));
  }

  @Override
  public void setTime(int index, @Nullable Time value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setTime(int index, @Nullable Time value, @Nullable Calendar zone)
      throws SQLException {
    setObject(
        index,
        value == null || zone == null
            ? value
            : JavaValues.withMillis(Calendars.wallClock(value, zone).toLocalTime(), value));
  }

  private List<@Nullable Object> parameters() {
    if (bound.cardinality() < values.length) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE,
          "Parameter " + (bound.nextClearBit(0) + 1) + " has no value",
          "Set it first");
    }
    return Arrays.asList(values.clone());
  }
}
