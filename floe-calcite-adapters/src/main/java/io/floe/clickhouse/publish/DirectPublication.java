package io.floe.clickhouse.publish;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.commit.Journal;
import io.floe.clickhouse.probe.MatchCount;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.clickhouse.view.Deduplication;
import io.floe.clickhouse.view.ViewGraph;
import io.floe.config.WriteMode;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Publishes without a staging table: spools every batch to a local file, and then inserts them into
 * the target itself, so that its materialized views are fed.
 */
final class DirectPublication implements Publication {
  private final WriteRequest request;
  private final ClickHouseServer server;
  private final TargetTable target;
  private final Context context;
  private final BatchSettings settings;
  private final MatchCount matches;
  private final Supplier<Deduplication> deduplication;
  private final List<Spooled> batches = new ArrayList<>();
  private @Nullable Spool spool;
  private TargetState state = TargetState.UNTOUCHED;
  private Map<String, Long> mergeCounts = Map.of();
  private long rows;

  private record Spooled(Spool.Entry bytes, int rows, Map<String, String> settings) {
    String token() {
      return requireNonNull(settings.get(WriteRequest.TOKEN));
    }
  }

  DirectPublication(WriteRequest request, Context context) {
    this.request = request;
    this.server = request.server();
    this.target = request.target();
    this.context = context;
    this.settings = new BatchSettings(request, context);
    this.matches = new MatchCount(request, context.execution());
    this.deduplication =
        Suppliers.memoize(
            () ->
                Deduplication.of(
                    server, ViewGraph.of(server, target, new Cancellation()), new Cancellation()));
  }

  @Override
  public void begin() {
    if (request.hasUserToken()
        && target.topology().feedsViews()
        && deduplication.get().parts() == 0) {
      context
          .warnings()
          .accept(
              ErrorCode.TOKEN_IGNORED.warning(
                  "The table of a view of %s has no deduplication window that this user can see, so a repeated load would double its rows. Give it a non_replicated_deduplication_window, or use floe.load_key."
                      .formatted(target.name())));
    }
    if (request.hasUserToken() && target.kind().isReplicated()) {
      Deduplication.of(server, target, context.cancellation())
          .time()
          .ifPresent(
              time ->
                  context
                      .warnings()
                      .accept(
                          ErrorCode.TOKEN_EXPIRES.warning(
                              "%s remembers a token for %s seconds, so a load that is repeated later doubles its rows. Use floe.load_key, or raise replicated_deduplication_window_seconds."
                                  .formatted(target.name(), time.toSeconds()))));
    }
    if (request.mode() == WriteMode.OVERWRITE && target.topology().feedsViews()) {
      context
          .warnings()
          .accept(
              ErrorCode.VIEWS_NOT_EMPTIED.warning(
                  "This overwrite empties %s, but not the tables of its materialized views %s, which get the new rows on top of their old ones. Empty those tables before each overwrite."
                      .formatted(target.name(), Joiner.on(", ").join(target.topology().views()))));
    }
    spool = new Spool();
  }

  @Override
  public void send(Batch batch) {
    HashFunction hash = request.hasUserToken() ? Hashing.sha256() : Hashing.crc32c();
    Spool.Entry bytes = requireNonNull(spool).add(request.columns(), batch, hash);
    Spooled spooled = new Spooled(bytes, batch.rows(), settings.next(batch));
    if (request.mode() != WriteMode.OVERWRITE) {
      context.tokens().check(target, spooled.token(), spooled.bytes.digest());
    }
    if (request.mode().isMerge()) {
      matches.add(batch);
    }
    batches.add(spooled);
    rows += batch.rows();
  }

  @Override
  public void prepare() {
    if (request.mode().isMerge() && rows > 0) {
      String count = "SELECT count() FROM " + StoredRows.merged(target);
      long before = Long.parseLong(server.row(count, context.cancellation()).get(0));
      mergeCounts =
          ImmutableMap.of(
              "inserted_count",
              rows - matches.total(),
              "updated_count",
              matches.total(),
              "target_rows_before",
              before,
              "target_rows_after",
              before + rows - matches.total());
    }
  }

  @Override
  public void publish(Journal journal) {
    journal.store(List.of());
    if (request.mode() == WriteMode.OVERWRITE) {
      truncate();
    }
    long confirmed = 0;
    for (Spooled batch : batches) {
      DirectInsert insert =
          new DirectInsert(
              request,
              out -> requireNonNull(spool).copy(batch.bytes, out),
              batch.settings,
              deduplication);
      try {
        journal.store(List.of());
        insert.run(context.cancellation());
      } catch (FloeException e) {
        // Whether or not this batch arrived, one after it did not.
        boolean certainlyPartial = state == TargetState.PARTIAL && confirmed + batch.rows < rows;
        state = insert.isInDoubt() && !certainlyPartial ? TargetState.UNKNOWN : state;
        String progress =
            "Of the %s accepted rows, the first %s are confirmed".formatted(rows, confirmed);
        String doubt = ", and the next " + batch.rows + " may be there too";
        throw state == TargetState.UNTOUCHED
            ? e
            : e.after(progress + (insert.isInDoubt() ? doubt : ""));
      } finally {
        if (request.hasUserToken() && insert.mayHaveArrived()) {
          context.tokens().add(target, batch.token(), batch.bytes.digest());
        }
      }
      confirmed += batch.rows;
      state = TargetState.PARTIAL;
    }
    state = TargetState.PUBLISHED;
  }

  @Override
  public TargetState state() {
    return state;
  }

  @Override
  public Map<String, Long> mergeCounts() {
    return mergeCounts;
  }

  @Override
  public void discard() {
    matches.close();
    if (spool != null) {
      spool.close();
    }
  }

  /** A lost TRUNCATE is not repeated: the first might yet arrive, after the new rows. */
  private void truncate() {
    server.retrying(
        context.cancellation(),
        () -> {
          try {
            return server.once("TRUNCATE TABLE " + target.name().sql());
          } catch (FloeException e) {
            if (ClickHouseServer.didNothing(e)) {
              throw e;
            }
            state = TargetState.UNKNOWN;
            throw e.lasting();
          }
        });
    state = TargetState.PARTIAL;
    context.tokens().forget(target);
  }
}
