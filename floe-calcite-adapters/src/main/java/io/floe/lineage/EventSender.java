package io.floe.lineage;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.floe.batch.Cancellation;
import io.floe.batch.Worker;
import io.floe.config.report.LineageConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.transports.HttpConfig;
import io.openlineage.client.transports.HttpTransport;
import io.openlineage.client.transports.HttpTransportResponseException;
import java.io.IOException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Posts one run's events in their order, on a thread of its own, so that no load waits for the
 * collector.
 */
final class EventSender implements AutoCloseable {
  private static final RetryPolicy<Object> TRIES =
      RetryPolicy.builder()
          .handleIf(
              (Throwable failure) ->
                  failure instanceof HttpTransportResponseException refusal
                      ? refusal.getStatusCode() == 429 || refusal.getStatusCode() >= 500
                      : failure.getCause() instanceof IOException)
          .withMaxAttempts(3)
          .withBackoff(Duration.ofMillis(100), Duration.ofMillis(500))
          .build();

  private final LineageConfig config;
  private final Cancellation cancellation;
  private final Consumer<SQLWarning> warnings;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setNameFormat("floe-lineage").setDaemon(true).build());
  private final AtomicInteger unsent = new AtomicInteger();
  private volatile String reason = "the statement was cancelled";

  /** These two are the thread's alone. */
  private @Nullable HttpTransport transport;

  private int lostInARow;

  EventSender(LineageConfig config, Cancellation cancellation, Consumer<SQLWarning> warnings) {
    this.config = config;
    this.cancellation = cancellation;
    this.warnings = warnings;
  }

  /** The event is made on the sender's thread. */
  void send(Supplier<RunEvent> event) {
    unsent.incrementAndGet();
    thread.execute(() -> post(event));
  }

  /** Waits for the last event, after a cancel only briefly, and warns of those that were lost. */
  @Override
  public void close() {
    CompletableFuture<Void> done = CompletableFuture.runAsync(this::disconnect, thread);
    thread.shutdown();
    try {
      Worker.run(cancellation, Worker.GRACE, done::join);
    } catch (FloeException cancelled) {
      // The events that are left count as lost.
    }
    if (unsent.get() > 0) {
      warnings.accept(
          ErrorCode.LINEAGE_LOST.warning(
              "%s of the run's lineage events did not reach %s: %s."
                  .formatted(unsent.get(), config, reason)));
    }
  }

  private void post(Supplier<RunEvent> event) {
    if (lostInARow >= config.maxFailures()) {
      return;
    }
    try {
      RunEvent made = event.get();
      HttpTransport open = transport == null ? connect() : transport;
      transport = open;
      Failsafe.with(TRIES).run(() -> open.emit(made));
      lostInARow = 0;
      unsent.decrementAndGet();
    } catch (RuntimeException e) {
      lostInARow++;
      // Neither an answer's body nor a message is shown, since they may repeat the key.
      reason =
          e instanceof HttpTransportResponseException refusal
              ? "HTTP status " + refusal.getStatusCode()
              : Throwables.getRootCause(e).getClass().getSimpleName();
    }
  }

  /** The transport's own client would repeat a request by itself. */
  private HttpTransport connect() {
    HttpConfig http = new HttpConfig();
    http.setUrl(config.url());
    config.apiKey().ifPresent(key -> http.setAuth(() -> "Bearer " + key));
    Timeout timeout = Timeout.of(config.timeout());
    return new HttpTransport(
        HttpClients.custom()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(timeout)
                            .setSocketTimeout(timeout)
                            .build())
                    .build())
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .build(),
        http);
  }

  private void disconnect() {
    try {
      if (transport != null) {
        transport.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(EventSender.class)
          .debug("The collector's connection did not close in order");
    }
  }
}
