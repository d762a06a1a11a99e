package io.floe.clickhouse.staging;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.batch.Worker;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.SqlToken;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.TargetTable;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Creates one load's temporary tables on one server, and drops them when it is closed. Each is
 * noted in the ledger before it is created.
 */
public final class StagingTables implements AutoCloseable {
  private static final Pattern ALLOWANCE =
      Pattern.compile("\\b(?:allow_(?:suspicious|experimental)_\\w+|enable_\\w+_type)");

  /**
   * No merge may shrink a holding table before it is counted, and no limit on parts may stop it.
   * Its parts keep their UUIDs in the target.
   */
  private static final Map<String, String> HOLDING =
      ImmutableMap.of(
          "max_bytes_to_merge_at_max_space_in_pool", "0",
          "parts_to_delay_insert", "1000000",
          "parts_to_throw_insert", "1000000",
          "max_parts_in_total", "100000000",
          "assign_part_uuids", "1");

  /**
   * A batch's part would else have files for each column, which for a wide table cost more than its
   * rows.
   */
  private static final String COMPACT_BELOW_BYTES = "67108864";

  private final ClickHouseServer server;
  private final StagingLog log;
  private final Cancellation cancellation;
  private final Consumer<SQLWarning> warnings;
  private final List<StagingRecord> tables = new ArrayList<>();

  /** The UUIDs of those whose names may have passed to another table. */
  private final Set<String> moved = new HashSet<>();

  private final Set<StagingRecord> models = new HashSet<>();

  public StagingTables(
      ClickHouseServer server,
      StagingLog log,
      Cancellation cancellation,
      Consumer<SQLWarning> warnings) {
    this.server = server;
    this.log = log;
    this.cancellation = cancellation;
    this.warnings = warnings;
  }

  /**
   * A table that holds parts as they were written, until they are attached to its model.
   *
   * @param takesBatches whether it is to know a resent batch by its token. One that ClickHouse
   *     fills must not, since 24.3 would drop equal blocks whatever it is told
   */
  public StagingRecord holding(TargetTable model, boolean takesBatches) {
    TableEngine engine = model.engine();
    Map<String, String> settings = new LinkedHashMap<>(engine.settings());
    if (settings.keySet().stream().noneMatch(name -> name.endsWith("_for_wide_part"))
        && !"0".equals(settings.get("index_granularity_bytes"))) {
      settings.put("min_bytes_for_wide_part", COMPACT_BELOW_BYTES);
    }
    settings.putAll(HOLDING);
    settings.put("non_replicated_deduplication_window", takesBatches ? "1000000" : "0");
    // Older releases inherit neither engine nor settings once a setting is given, so all is spelled
    // out. That cannot be done for a disk's secret, which the server does not show.
    boolean inherits = settings.values().removeIf(value -> value.contains("[HIDDEN]"));
    if (inherits && model.kind().isReplicated()) {
      throw FloeException.unsupported(
          "Staging a replicated table with a secret in its definition",
          "Name its disk in the server's configuration");
    }
    return create(
        model,
        "TABLE",
        "%s %s SETTINGS %s"
            .formatted(
                structureOf(model, element -> true),
                inherits ? "" : "ENGINE = " + engine.unreplicatedClause(),
                Joiner.on(", ").withKeyValueSeparator(" = ").join(settings)));
  }

  /** An empty holding table, which tasks copy. Their copies are dropped with it. */
  StagingRecord model(TargetTable of) {
    StagingRecord model = holding(of, true);
    models.add(model);
    return model;
  }

  /** It fails once the model is gone, so a task that outlives its load leaves nothing. */
  synchronized StagingRecord branchOff(StagingRecord model) {
    StagingRecord branch = model.branch();
    tables.add(branch);
    create(
        "CREATE TABLE IF NOT EXISTS " + branch.name().sql() + " AS " + model.name().sql(),
        Map.of());
    return branch;
  }

  /** Leaves its branches to the load that has their models. */
  public void handOver() {
    tables.clear();
  }

  /** A table that can take its model's place. */
  public StagingRecord twin(TargetTable model) {
    return create(
        model,
        "TABLE",
        model.isChanged()
            ? model
                .definition()
                .substring(
                    SqlToken.of(model.definition()).stream()
                        .filter(token -> token.isOutermost("("))
                        .findFirst()
                        .orElseThrow()
                        .start())
            : "AS "
                + model.name().sql()
                + (model.comment().isEmpty() ? "" : " COMMENT " + Sql.text(model.comment())));
  }

  /** A table with its model's columns, which keeps nothing and only feeds its views. */
  StagingRecord conduit(TargetTable model) {
    return create(
        model, "TABLE", structureOf(model, element -> element.startsWith("`")) + " ENGINE = Null");
  }

  /**
   * The test picks among the columns, indexes and constraints of a table that cannot be copied yet.
   */
  private static String structureOf(TargetTable model, Predicate<String> wanted) {
    return model.isChanged()
        ? SqlToken.arguments(model.definition()).stream()
            .filter(wanted)
            .collect(joining(", ", "(", ")"))
        : "AS " + model.name().sql();
  }

  StagingRecord view(TargetTable beside, TableName to, String select) {
    return create(beside, "MATERIALIZED VIEW", "TO " + to.sql() + " AS " + select);
  }

  /** Records that the table of that fingerprint may take this one's name. */
  public void expectSwap(StagingRecord twin, TableFingerprint old) {
    StagingRecord swappedOut = twin.swappedWith(old);
    log.note(swappedOut);
    tables.add(swappedOut);
    moved.addAll(List.of(twin.uuid(), old.uuid()));
  }

  /** Records that this one may become a target. */
  public void expectRename(StagingRecord twin) {
    moved.add(twin.uuid());
  }

  /** Takes note of a table that may have another name by now. */
  public void follow(StagingRecord table) {
    if (!tables.contains(table)) {
      moved.add(table.uuid());
    }
  }

  /** For one that is needed no longer. */
  void drop(StagingRecord table) {
    if (moved.contains(table.uuid())) {
      table.drop(server, warnings);
    } else {
      StagingRecord.drop(server, table.name());
    }
    if (models.contains(table)) {
      StagingRecord.dropBranches(List.of(table), server);
    }
    tables.remove(table);
    log.forget(table);
  }

  /** It stops at a failure, since the server is then likely gone. */
  @Override
  public void close() {
    Lists.reverse(List.copyOf(tables)).forEach(this::drop);
  }

  /** The gate's thread may make one while the sender's does. */
  private synchronized StagingRecord create(TargetTable beside, String kind, String definition) {
    StagingRecord table =
        StagingRecord.beside(
            beside.name(), server.address(cancellation), UUID.randomUUID().toString());
    // A database that several servers share chooses the UUID itself.
    boolean takesUuid = beside.topology().isInAtomicDatabase();
    log.note(table);
    tables.add(table);
    create(
        "CREATE %s IF NOT EXISTS %s %s%s"
            .formatted(
                kind,
                table.name().sql(),
                takesUuid ? "UUID " + Sql.text(table.uuid()) + " " : "",
                definition),
        kind.equals("TABLE")
            ? Map.of()
            : server
                .features()
                .thoseChangeable(
                    Map.of("allow_materialized_view_with_bad_select", "1"), cancellation));
    if (takesUuid) {
      return table;
    }
    String uuid =
        server
            .row("SELECT uuid FROM system.tables WHERE " + table.name().filter(), cancellation)
            .get(0);
    StagingRecord made =
        new StagingRecord(table.url(), table.server(), table.pinned(), table.name(), uuid, null);
    log.note(made);
    tables.set(tables.indexOf(table), made);
    return made;
  }

  /**
   * The model may have been made under a setting that allows its types, and the server's refusal
   * names it.
   */
  private void create(String sql, Map<String, String> allowances) {
    try {
      send(sql, allowances);
    } catch (FloeException e) {
      Matcher asked = ALLOWANCE.matcher(e.problem());
      if (e.code() != ErrorCode.CLICKHOUSE_FAILED
          || !asked.find()
          || allowances.containsKey(asked.group())) {
        throw e;
      }
      create(
          sql,
          ImmutableMap.<String, String>builder()
              .putAll(allowances)
              .put(asked.group(), "1")
              .buildOrThrow());
    }
  }

  private void send(String sql, Map<String, String> settings) {
    server.retrying(
        cancellation,
        () -> {
          try {
            // Not broken off by a cancel, since the DROP could overtake it.
            Worker.run(cancellation, Worker.GRACE, () -> server.once(sql, settings));
            return true;
          } catch (FloeException e) {
            // One that went unanswered may yet arrive after the DROP.
            if (e.code() == ErrorCode.CONNECTION_LOST || cancellation.isCancelled()) {
              log.keep();
            }
            throw e;
          }
        });
  }

  /** The error for a table that was just made and is not found, if a balancer is to blame. */
  FloeException explain(FloeException failure) {
    if (failure.fault().number() != ClickHouseErrors.UNKNOWN_TABLE
        || server.isPinned()
        || !server.features().findsSeveralServers(cancellation)) {
      return failure;
    }
    log.keep();
    return new FloeException(
        ErrorCode.UNFIT_TARGET,
        "Several servers answer at "
            + server.config().url()
            + ", and the staging table is on only one of them",
        "Run the statement again, which now keeps to one server, or give url the address of one");
  }
}
