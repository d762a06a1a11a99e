package io.floe.jdbc;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.jdbc.value.ParameterValues;
import io.floe.sql.parse.Command;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.avatica.AvaticaUtils;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement, which holds a parsed command and its parameter values. Avatica's own
 * setters would cut timestamps to milliseconds.
 */
final class FloePreparedStatement extends FloeStatement implements ParameterSetters {
  private final Command command;
  private final @Nullable Object[] values;
  private final BitSet bound = new BitSet();
  private final List<List<@Nullable Object>> sets = new ArrayList<>();

  FloePreparedStatement(
      FloeConnection connection, Command command, Class<? extends PreparedStatement> face) {
    super(connection, face);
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

  /**
   * Plans the query without running it. Null if it has no rows, or they depend on an unset
   * parameter.
   */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    if (openResultSet != null && !openResultSet.isClosed()) {
      return openResultSet.getMetaData();
    }
    List<@Nullable Object> known = bound.cardinality() < values.length ? List.of() : parameters();
    return describe(command, known).map(FloeResultSet::describe).orElse(null);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return new FloeParameterMetaData(values.length);
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    bound.clear();
    Arrays.fill(values, null);
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    checkOpen();
    ArgumentChecks.checkParameter(index, values.length);
    values[index - 1] = value == null ? null : ParameterValues.of(StreamParameters.of(value));
    bound.set(index - 1);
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
