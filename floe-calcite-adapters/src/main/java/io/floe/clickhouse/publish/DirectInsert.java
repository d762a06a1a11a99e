package io.floe.clickhouse.publish;

import com.clickhouse.client.api.DataStreamWriter;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.Topology;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.clickhouse.view.Deduplication;
import io.floe.error.FloeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Inserts one batch into the target itself. If an attempt may have stored rows, it is repeated only
 * where a deduplication token keeps them from being doubled.
 */
final class DirectInsert {
  /** A block is read, and held to constraints and limits on parts, before any of it is stored. */
  private static final Set<Integer> REFUSED_BEFORE_STORING = Set.of(252, 349, 395, 469);

  private final WriteRequest request;
  private final ClickHouseServer server;
  private final DataStreamWriter bytes;
  private final Map<String, String> settings;
  private final Supplier<Deduplication> deduplication;
  private final Instant firstSent = Instant.now();
  private @Nullable FloeException doubt;
  private boolean arrived;

  /**
   * The last argument is of the target and its views' tables, and is asked for only after a
   * failure.
   */
  DirectInsert(
      WriteRequest request,
      DataStreamWriter bytes,
      Map<String, String> settings,
      Supplier<Deduplication> deduplication) {
    this.request = request;
    Topology topology = request.target().topology();
    // Any server behind a balancer will do, unless rows or tokens stay on the one that takes them.
    boolean isLocal =
        topology.feedsViews()
            || !(topology.kind().isReplicated() || topology.kind() == Topology.Kind.DISTRIBUTED);
    this.server = isLocal ? request.server() : request.server().anyServer();
    this.deduplication = deduplication;
    this.bytes = bytes;
    this.settings = new HashMap<>(settings);
  }

  boolean isInDoubt() {
    return doubt != null;
  }

  boolean mayHaveArrived() {
    return arrived || isInDoubt();
  }

  /** A cancel is heeded between attempts, so that it leaves no doubt of its own. */
  void run(Cancellation cancellation) {
    arrived =
        server.retrying(
            cancellation,
            () -> {
              if (doubt != null) {
                prepareToResend(doubt);
              }
              attempt();
              return true;
            });
    // A server that is killed may keep a token and lose its rows, and then confirms the resent
    // batch.
    if (doubt != null && hasLostTokens()) {
      throw doubt.after("The server has restarted, so its tokens prove nothing");
    }
  }

  private void attempt() {
    try {
      server.insert(
          request.target().name(), request.columnsSql(), bytes, settings, new Cancellation());
    } catch (FloeException e) {
      TargetTable target = request.target();
      boolean refusedWhole =
          !target.topology().forwardsRows()
              && target.engine().isMergeTree()
              && REFUSED_BEFORE_STORING.contains(e.fault().number());
      // A view or a shard may refuse by any code after the table itself has its rows.
      boolean sendsOn =
          e.fault().number() != 0
              && target.topology().forwardsRows()
              && !ClickHouseErrors.isOfASetting(e);
      if (doubt == null && !refusedWhole && (sendsOn || !ClickHouseServer.didNothing(e))) {
        doubt = e;
      }
      throw e;
    }
  }

  private void prepareToResend(FloeException cause) {
    boolean viewsDeduplicate =
        !request.target().topology().feedsViews()
            || BatchSettings.viewsDeduplicate(settings, false);
    long window = viewsDeduplicate ? deduplication.get().parts() : 0;
    if (window == 0) {
      throw cause
          .after("A batch cannot be resent, since the table or a view's table does not deduplicate")
          .lasting();
    }
    if (deduplication
        .get()
        .time()
        .filter(time -> firstSent.plus(time).isBefore(Instant.now().plusSeconds(1)))
        .isPresent()) {
      throw cause
          .after("A batch cannot be resent, since the table has forgotten its token by now")
          .lasting();
    }
    if (hasLostTokens()) {
      throw cause.after("A batch cannot be resent, since the server has restarted").lasting();
    }
    // The window counts parts, so a batch over more partitions has pushed out its own first tokens.
    settings.put(BatchSettings.MOST_PARTITIONS, String.valueOf(window));
  }

  private boolean hasLostTokens() {
    return !deduplication.get().survivesCrash() && !server.hasRunSince(firstSent);
  }
}
