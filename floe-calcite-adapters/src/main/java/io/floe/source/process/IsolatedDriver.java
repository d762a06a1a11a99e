package io.floe.source.process;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.error.Redactor;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.driver.DriverThread;
import io.floe.source.driver.IdleConnection;
import io.floe.source.odbc.DriverInfo;
import io.floe.source.odbc.OdbcDriver;
import io.floe.source.odbc.OdbcRequest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An ODBC driver in child processes. Each open result has a child of its own, so one can be killed
 * alone, and one idle child is kept.
 */
public final class IsolatedDriver implements OdbcDriver {
  private final ConnectionConfig.Odbc config;
  private final Redactor redactor;
  private final IdleConnection<ChildProcess> idle = new IdleConnection<>(ChildProcess::close);

  public IsolatedDriver(ConnectionConfig.Odbc config, Redactor redactor) {
    this.config = config;
    this.redactor = redactor;
  }

  @Override
  public DriverInfo identify(Execution execution) {
    return requireNonNull(ask(new Message.Identify(execution.limits()), execution).driver());
  }

  @Override
  public List<DescribedColumn> describe(String query, Execution execution) {
    return ask(new Message.Describe(query, execution.limits()), execution).columns();
  }

  @Override
  public BatchStream read(OdbcRequest request, Execution execution) {
    return DriverThread.read(
        execution,
        () -> {
          try (Cleanup opening = new Cleanup()) {
            ChildProcess child = lend(opening);
            child.send(new Message.Read(request, execution.limits()));
            child.receive(execution);
            return new Rows(child, execution, opening.handOver());
          }
        });
  }

  @Override
  public void closeIdle() {
    idle.take().ifPresent(ChildProcess::close);
  }

  @Override
  public void close() {
    idle.close();
  }

  private Message.Answer ask(Message.Request request, Execution execution) {
    return DriverThread.ask(
        execution,
        () -> {
          try (Cleanup owner = new Cleanup()) {
            ChildProcess child = lend(owner);
            child.send(request);
            return (Message.Answer) child.receive(execution);
          }
        });
  }

  /** It goes back when its owner closes, unless it is then still answering. */
  private ChildProcess lend(Cleanup owner) {
    Optional<ChildProcess> kept = idle.take();
    kept.filter(child -> !child.isFree()).ifPresent(ChildProcess::close);
    ChildProcess child =
        kept.filter(ChildProcess::isFree).orElseGet(() -> new ChildProcess(config, redactor));
    owner.own(() -> idle.give(child, child.isFree()));
    return child;
  }

  private static final class Rows implements BatchStream {
    private final ChildProcess child;
    private final Execution execution;
    private final Cleanup resources;
    private boolean ended;

    Rows(ChildProcess child, Execution execution, Cleanup resources) {
      this.child = child;
      this.execution = execution;
      this.resources = resources;
    }

    @Override
    public @Nullable Batch next() {
      if (ended) {
        return null;
      }
      Message message = child.receive(execution);
      if (message instanceof Message.Rows rows) {
        return child.receive(rows, execution);
      }
      child.send(message);
      child.receive(execution);
      ended = true;
      return null;
    }

    @Override
    public void close() {
      resources.close();
    }
  }
}
