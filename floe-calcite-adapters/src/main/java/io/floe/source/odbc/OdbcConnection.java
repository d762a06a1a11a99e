package io.floe.source.odbc;

import com.google.common.base.Strings;
import com.sun.jna.Platform;
import io.floe.batch.Cleanup;
import io.floe.config.ConnectionString;
import io.floe.error.FloeException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection with its own environment. It outlives its statements. */
public final class OdbcConnection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OdbcConnection.class);
  private static final int ATTR_ODBC_VERSION = 200;
  private static final int ATTR_LOGIN_TIMEOUT = 103;
  private static final short NO_PROMPT = 0;
  private static final short INFO_BYTES = 2048;
  private static final int ECHO_CHARACTERS = 128;

  private final Cleanup handles;
  private final OdbcHandle connection;
  private final TextWidth width;
  private final OdbcErrors errors;
  private Optional<Consumer<OdbcConnection>> stopper = Optional.empty();
  private volatile boolean spent;

  private interface DriverConnect {
    short call(
        long connection,
        long window,
        byte[] in,
        short inLength,
        long out,
        short outCapacity,
        long outLength,
        short completion);
  }

  private interface GetInfo {
    short call(long connection, short type, byte[] value, short bytes, short[] length);
  }

  /**
   * Connects. Text goes to the driver in that width, but on Windows the login is always wide:
   * narrow text would be taken for its code page.
   */
  OdbcConnection(ConnectionString string, TextWidth width, OdbcErrors errors) {
    Odbc.load();
    this.width = width;
    this.errors = errors;
    TextWidth login = Platform.isWindows() ? TextWidth.WIDE : width;
    try (Cleanup opening = new Cleanup()) {
      OdbcHandle environment = opening.own(new OdbcHandle(Odbc.HANDLE_ENV, 0));
      Odbc.SQLSetEnvAttr(environment.value(), ATTR_ODBC_VERSION, 3, 0);
      connection = opening.own(new OdbcHandle(Odbc.HANDLE_DBC, environment.value()));
      Odbc.SQLSetConnectAttr(
          connection.value(),
          ATTR_LOGIN_TIMEOUT,
          errors.config().options().connectTimeout().plusMillis(999).toSeconds(),
          0);
      if (!OdbcHandle.succeeded(
          login
              .<DriverConnect>choose(Odbc::SQLDriverConnect, Odbc::SQLDriverConnectW)
              .call(
                  connection.value(),
                  0,
                  login.encode(string.reveal()),
                  Odbc.NULL_TERMINATED,
                  0,
                  (short) 0,
                  0,
                  NO_PROMPT))) {
        throw errors.ofConnect(connection.diagnose(login), new DriverRegistry(environment));
      }
      opening.own(() -> Odbc.SQLDisconnect(connection.value()));
      handles = opening.handOver();
    }
  }

  /** Empty if the driver does not know. */
  String infoText(short type) {
    return width.decode(info(type)).strip();
  }

  /** Whether any bit of a mask is set. */
  boolean hasInfo(short type) {
    return ByteBuffer.wrap(info(type)).getInt() != 0;
  }

  /**
   * Has the driver hand back a statement, which it does not run. The statement fills as much room
   * as the answer gets, since sqliteodbc writes the answer's terminator into the statement.
   */
  boolean keepsWideText() {
    String text = "'\u0436\ud83d\ude00'";
    byte[] answer = TextWidth.buffer(ECHO_CHARACTERS);
    return OdbcHandle.succeeded(
            Odbc.SQLNativeSqlW(
                connection.value(),
                TextWidth.WIDE.encode(Strings.padEnd("SELECT " + text, ECHO_CHARACTERS - 1, ' ')),
                Odbc.NULL_TERMINATED,
                answer,
                ECHO_CHARACTERS,
                new int[1]))
        && TextWidth.WIDE.decode(answer).contains(text);
  }

  OdbcStatement newStatement() {
    return new OdbcStatement(new OdbcHandle(Odbc.HANDLE_STMT, connection.value()), width, errors);
  }

  /** Runs a quick statement of the driver's own, and ignores its rows. */
  public void execute(String sql) {
    try (OdbcStatement statement = newStatement()) {
      statement.execute(sql);
    }
  }

  /** The same for a dispensable one. If the connection is lost, the next statement says so. */
  void attempt(String sql) {
    try {
      execute(sql);
    } catch (FloeException e) {
      LOG.debug("A dispensable statement failed with {}", e.code());
    }
  }

  /** The first value of such a statement, which is in ASCII. */
  public String value(String sql, BufferAllocator allocator) {
    try (OdbcStatement statement = newStatement()) {
      return statement.value(sql, 0, allocator);
    }
  }

  /**
   * Throws if the server has ended the connection. No statement is valid in every database, so it
   * looks for a table.
   */
  public void ping() {
    try (OdbcStatement statement = newStatement()) {
      statement.list(OdbcRequest.CatalogFunction.TABLES, null, null, "floeping");
    }
  }

  /**
   * For a driver whose own cancel does not stop a result that is streaming: says how another
   * connection stops this one's query.
   */
  public void stopThrough(Consumer<OdbcConnection> other) {
    stopper = Optional.of(other);
  }

  Optional<Consumer<OdbcConnection>> stopper() {
    return stopper;
  }

  /** Keeps it from serving another query. */
  void spend() {
    spent = true;
  }

  boolean isSpent() {
    return spent;
  }

  @Override
  public void close() {
    handles.close();
  }

  private byte[] info(short type) {
    byte[] value = TextWidth.buffer(INFO_BYTES);
    return OdbcHandle.succeeded(
            width
                .<GetInfo>choose(Odbc::SQLGetInfo, Odbc::SQLGetInfoW)
                .call(connection.value(), type, value, INFO_BYTES, new short[1]))
        ? value
        : new byte[value.length];
  }
}
