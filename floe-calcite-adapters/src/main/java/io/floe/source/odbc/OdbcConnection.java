package io.floe.source.odbc;

import com.sun.jna.Native;
import io.floe.batch.Cleanup;
import io.floe.config.ConnectionString;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.BufferAllocator;

/** One connection with its own environment. It outlives its statements. */
public final class OdbcConnection implements AutoCloseable {
  private static final int ATTR_ODBC_VERSION = 200;
  private static final int ATTR_LOGIN_TIMEOUT = 103;
  private static final int LOGIN_SECONDS = 10;

  private static final short NULL_TERMINATED = -3;
  private static final short NO_PROMPT = 0;

  private final Cleanup handles;
  private final OdbcHandle environment;
  private final OdbcHandle connection;
  private final boolean wide;
  private final OdbcErrors errors;

  /** Connects. With {@code wide}, text goes to the driver as UTF-16, else as UTF-8. */
  OdbcConnection(ConnectionString string, boolean wide, OdbcErrors errors) {
    Odbc.load();
    this.wide = wide;
    this.errors = errors;
    try (Cleanup opening = new Cleanup()) {
      environment = opening.own(new OdbcHandle(Odbc.HANDLE_ENV, 0));
      Odbc.SQLSetEnvAttr(environment.value(), ATTR_ODBC_VERSION, 3, 0);
      connection = opening.own(new OdbcHandle(Odbc.HANDLE_DBC, environment.value()));
      Odbc.SQLSetConnectAttr(connection.value(), ATTR_LOGIN_TIMEOUT, LOGIN_SECONDS, 0);
      short result =
          wide
              ? Odbc.SQLDriverConnectW(
                  connection.value(),
                  0,
                  Odbc.wide(string.reveal()),
                  NULL_TERMINATED,
                  0,
                  (short) 0,
                  0,
                  NO_PROMPT)
              : Odbc.SQLDriverConnect(
                  connection.value(),
                  0,
                  Odbc.narrow(string.reveal()),
                  NULL_TERMINATED,
                  0,
                  (short) 0,
                  0,
                  NO_PROMPT);
      if (!OdbcHandle.succeeded(result)) {
        throw errors.ofConnect(connection.diagnose(wide), new DriverRegistry(environment));
      }
      opening.own(() -> Odbc.SQLDisconnect(connection.value()));
      handles = opening.handOver();
    }
  }

  /** Empty if the driver does not know. */
  String infoText(short type) {
    return Native.toString(info(type), "UTF-8");
  }

  /** Whether any bit of a mask is set. */
  boolean hasInfo(short type) {
    return ByteBuffer.wrap(info(type)).getInt() != 0;
  }

  OdbcStatement newStatement() {
    return new OdbcStatement(new OdbcHandle(Odbc.HANDLE_STMT, connection.value()), wide, errors);
  }

  /** Runs a quick statement of the driver's own, and ignores its rows. */
  public void execute(String sql) {
    try (OdbcStatement statement = newStatement()) {
      statement.execute(sql);
    }
  }

  /** The first value of such a statement, as narrow text. It is not NULL. */
  public byte[] value(String sql, BufferAllocator allocator) {
    try (OdbcStatement statement = newStatement();
        ValueReader values = new ValueReader(statement, allocator)) {
      statement.execute(sql);
      byte[] value = new byte[statement.fetch() ? values.read(0, Odbc.C_CHAR) : 0];
      values.buffer().getBytes(0, value);
      return value;
    }
  }

  @Override
  public void close() {
    handles.close();
  }

  private byte[] info(short type) {
    byte[] value = new byte[1024];
    return OdbcHandle.succeeded(
            Odbc.SQLGetInfo(connection.value(), type, value, (short) value.length, new short[1]))
        ? value
        : new byte[value.length];
  }
}
