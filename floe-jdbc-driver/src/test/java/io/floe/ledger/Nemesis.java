package io.floe.ledger;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.sandbox.proxy.ProxiedRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** What is done to a client at one of its requests. */
enum Nemesis {
  KILL,
  FREEZE,
  FREEZE_THEN_KILL,
  CUT_OFF;

  /** What becomes of that request. */
  enum Request {
    ARRIVES,
    ARRIVES_LATE,
    IS_LOST
  }

  /** Drawn so that few trials pay for a new JVM. */
  static Nemesis any(Random random) {
    int draw = random.nextInt(20);
    return draw < 3 ? KILL : draw < 4 ? FREEZE_THEN_KILL : draw < 13 ? FREEZE : CUT_OFF;
  }

  /**
   * Strikes once, at the first request that passes the test. It then sets a future, which ends when
   * the client is left alone again.
   */
  FaultProxy.Script script(
      RacingClient client,
      Predicate<ProxiedRequest> moment,
      Request fate,
      Duration length,
      AtomicReference<Future<Boolean>> blow) {
    AtomicBoolean hasBegun = new AtomicBoolean();
    AtomicBoolean isCut = new AtomicBoolean();
    return (index, request) -> {
      if (!moment.test(request) || hasBegun.getAndSet(true)) {
        return isCut.get() ? Fault.UNAVAILABLE : Fault.NONE;
      }
      CompletableFuture<Boolean> struck = new CompletableFuture<>();
      blow.set(struck);
      switch (this) {
        case KILL -> client.kill();
        case FREEZE, FREEZE_THEN_KILL -> client.signal("STOP");
        case CUT_OFF -> isCut.set(true);
      }
      Thread end =
          new Thread(
              () -> {
                try {
                  Thread.sleep(
                      this == KILL && fate != Request.ARRIVES_LATE ? 0 : length.toMillis());
                  isCut.set(false);
                  if (this == FREEZE || this == FREEZE_THEN_KILL) {
                    client.signal("CONT");
                  }
                  if (this == FREEZE_THEN_KILL) {
                    Thread.sleep(length.toMillis() % 100);
                    client.kill();
                  }
                  struck.complete(true);
                } catch (IOException | InterruptedException e) {
                  struck.completeExceptionally(e);
                }
              });
      end.start();
      if (fate == Request.ARRIVES_LATE) {
        end.join();
      }
      return fate == Request.IS_LOST
          ? Fault.UNAVAILABLE
          : this == CUT_OFF ? Fault.LOST_REPLY : Fault.NONE;
    };
  }
}
