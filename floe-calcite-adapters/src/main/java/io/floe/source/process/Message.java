package io.floe.source.process;

import io.floe.batch.Execution;
import io.floe.batch.VectorEncoding;
import io.floe.config.ConnectionConfig;
import io.floe.config.ConnectionString;
import io.floe.config.SourceOptions;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.odbc.DriverInfo;
import io.floe.source.odbc.OdbcRequest;
import java.io.Serializable;
import java.sql.SQLWarning;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a parent and its child send each other. The child answers each request with warnings and
 * batches, and then with one {@link Answer} or {@link Failure}.
 */
sealed interface Message extends Serializable {
  /**
   * Comes first, on the child's standard input: other users can read a command line.
   *
   * @param token which the child proves itself with, on the parent's port
   */
  record Setup(
      int port,
      String token,
      String name,
      String connectionString,
      @Nullable String schema,
      @Nullable String profile,
      Duration connectTimeout,
      List<String> secrets)
      implements Message {
    static Setup of(int port, String token, ConnectionConfig.Odbc config, Redactor redactor) {
      SourceOptions options = config.options();
      return new Setup(
          port,
          token,
          config.name(),
          config.connectionString().reveal(),
          options.schema().orElse(null),
          options.profile().orElse(null),
          options.connectTimeout(),
          redactor.secrets());
    }

    /** With only the options that a driver reads. */
    ConnectionConfig.Odbc config() {
      return new ConnectionConfig.Odbc(
          name,
          ConnectionString.parse(connectionString).orElseThrow(),
          Optional.empty(),
          new SourceOptions(
              Optional.ofNullable(schema),
              1,
              ZoneOffset.UTC,
              Optional.ofNullable(profile),
              connectTimeout,
              Map.of()));
    }
  }

  /** One of the calls of {@link io.floe.source.odbc.OdbcDriver}. */
  sealed interface Request extends Message {
    Execution.Limits limits();
  }

  record Identify(Execution.Limits limits) implements Request {}

  record Describe(String query, Execution.Limits limits) implements Request {}

  record Read(OdbcRequest rows, Execution.Limits limits) implements Request {}

  /** The source has begun to answer a {@link Read}. */
  record Started() implements Message {}

  /**
   * The child has sent the last batch, and the parent says so back once it has read that far. Until
   * then the query's transaction stays open, since others may be joining its snapshot.
   */
  record Ended() implements Message {}

  /** An Arrow IPC record batch follows. A column's encoding may change from batch to batch. */
  record Rows(List<VectorEncoding> encodings) implements Message {}

  record Warning(SQLWarning warning) implements Message {}

  /** What was asked for, or nothing at the end of the rows. */
  record Answer(@Nullable DriverInfo driver, List<DescribedColumn> columns) implements Message {}

  record Failure(FloeException error) implements Message {}
}
