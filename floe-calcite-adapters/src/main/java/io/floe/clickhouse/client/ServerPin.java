package io.floe.clickhouse.client;

import io.floe.batch.Cancellation;
import io.floe.config.ConnectionConfig;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gets requests to one of the servers behind a balancer. A request names a session that only that
 * server has, so any other refuses it, and it is sent again on a new connection.
 */
final class ServerPin {
  /**
   * What tells a server from the others, also after a restart. The embedded build has no UUID of
   * its own.
   */
  static final String SERVER_ID =
      "toString(if(empty(serverUUID()), (SELECT any(uuid) FROM system.databases WHERE name = currentDatabase()), serverUUID()))";

  static final int SESSION_NOT_FOUND = 372;
  private static final int MOST_TRIES = 200;

  /** After so many refusals, the session is taken to have expired. */
  private static final int TRIES_PER_SESSION = 10;

  private final ConnectionConfig.ClickHouse config;
  private final ClickHouseClients clients;
  private final String server;

  /** A session serves one request at a time. */
  private final Deque<String> idle = new ConcurrentLinkedDeque<>();

  ServerPin(ConnectionConfig.ClickHouse config, ClickHouseClients clients, String server) {
    this.config = config;
    this.clients = clients;
    this.server = server;
  }

  String server() {
    return server;
  }

  /** The request is handed its parameters, and may be run several times. */
  <T> T send(
      Map<String, String> parameters,
      Cancellation cancellation,
      Function<Map<String, String>, T> request) {
    String session = idle.poll();
    int refusals = 0;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      if (session == null) {
        session = open(cancellation);
        continue;
      }
      Map<String, String> all = new HashMap<>(parameters);
      // It must not ask for the connection to be closed, or a refusal would reset it before a large
      // body is sent.
      all.putAll(Map.of("session_id", session, "session_check", "1"));
      try {
        T answer = request.apply(all);
        idle.push(session);
        return answer;
      } catch (FloeException e) {
        if (e.fault().number() != SESSION_NOT_FOUND) {
          throw e;
        }
        session = ++refusals % TRIES_PER_SESSION == 0 ? null : session;
      }
    }
    throw new FloeException(
        ErrorCode.CONNECTION_FAILED,
        "The balancer at %s no longer leads the connection %s to the server %s, on which the load began"
            .formatted(config.url(), config.name(), server),
        "Check that this server is running, or give url the address of one server",
        new DatabaseFault(0, true, ""));
  }

  /** Null if another server answered. */
  private @Nullable String open(Cancellation cancellation) {
    String session = QueryIds.next();
    return clients
            .send(
                "SELECT " + SERVER_ID,
                Map.of("session_id", session, SqlClient.CLOSE, ""),
                Optional.empty(),
                cancellation,
                UnaryOperator.identity())
            .equals(List.of(List.of(server)))
        ? session
        : null;
  }
}
