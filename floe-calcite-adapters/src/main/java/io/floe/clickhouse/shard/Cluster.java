package io.floe.clickhouse.shard;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.CannotStage;
import io.floe.clickhouse.table.TableEngine;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds a server for each shard of a Distributed table, by asking the connection's nodes which
 * shard they are.
 */
public record Cluster(WriteRequest request, Cancellation cancellation) {
  private static final Pattern MACRO = Pattern.compile("\\{(\\w+)}");

  /** A server as system.clusters lists it. */
  private record Member(int shard, int weight, String database, boolean isLocal) {}

  /** In their order. Of a shard's replicas, the first node that answers is taken. */
  public List<Shard> shards() {
    List<Member> members = membersOn(request.server());
    Map<Integer, Shard> found = new TreeMap<>();
    List<FloeException> failures = new ArrayList<>();
    Set<Integer> numbers = members.stream().map(Member::shard).collect(toSet());
    for (ClickHouseServer node : request.server().nodes()) {
      try {
        if (found.size() < numbers.size()) {
          shardOf(node, members).ifPresent(shard -> found.putIfAbsent(shard.number(), shard));
        }
      } catch (FloeException e) {
        if (!isDown(e)) {
          throw e;
        }
        failures.add(e);
      }
    }
    for (int missing : Sets.difference(numbers, found.keySet())) {
      if (!failures.isEmpty()) {
        throw failures
            .get(0)
            .after("No node of shard " + missing + " of " + request.target().name() + " answers");
      }
      throw new CannotStage(
          "none of the connection's nodes is shard %s of the cluster %s"
              .formatted(missing, distribution().cluster()),
          "Add a server of that shard to nodes");
    }
    return List.copyOf(found.values());
  }

  /** The table that holds a node's rows, on each node that has one. */
  public List<WriteRequest> onEveryNode() {
    List<WriteRequest> found = new ArrayList<>();
    for (ClickHouseServer node : request.server().nodes()) {
      try {
        TargetTable.find(node, distribution().table(), cancellation)
            .ifPresent(table -> found.add(request.on(node, table)));
      } catch (FloeException e) {
        // One that is down is asked nothing by the Distributed table either.
        if (!isDown(e)) {
          throw e;
        }
      }
    }
    return found;
  }

  /**
   * Shards whose tables share a path in Keeper are replicas of each other, and would overwrite each
   * other's rows.
   */
  public void checkApart(List<Map.Entry<ClickHouseServer, TargetTable>> tables) {
    Set<String> paths = new HashSet<>();
    for (Map.Entry<ClickHouseServer, TargetTable> entry : tables) {
      TargetTable table = entry.getValue();
      Optional<String> path =
          table
              .engine()
              .keeperPath()
              .map(text -> expand(entry.getKey(), text.replace("{uuid}", table.uuid())));
      if (path.isPresent() && !paths.add(path.get())) {
        throw new CannotStage(
            table.name() + " is one replicated table on several of its shards",
            "Give each shard its own path in Keeper");
      }
    }
  }

  private Optional<Shard> shardOf(ClickHouseServer listed, List<Member> members) {
    ClickHouseServer node = listed.oneServer(cancellation);
    List<Member> own = membersOn(node);
    if (!Lists.transform(own, member -> List.of(member.shard, member.weight))
        .equals(Lists.transform(members, member -> List.of(member.shard, member.weight)))) {
      throw new CannotStage(
          "the node %s has another idea of the cluster %s than the connection's url"
              .formatted(node.config().url(), distribution().cluster()),
          "Give all servers the same remote_servers");
    }
    List<Member> local = own.stream().filter(Member::isLocal).toList();
    if (local.stream().map(Member::shard).distinct().count() > 1) {
      throw new CannotStage(
          "the node " + node.config().url() + " is several of its shards at once",
          "Give each shard its own servers");
    }
    return local.stream().findFirst().map(member -> shard(node, member, members));
  }

  private Shard shard(ClickHouseServer node, Member member, List<Member> members) {
    TableName named = distribution().table();
    TableName name =
        named.database().isEmpty() ? new TableName(member.database, named.table()) : named;
    TargetTable table =
        TargetTable.find(node, name, cancellation)
            .orElseThrow(
                () ->
                    new CannotStage(
                        "the user sees no table %s on %s".formatted(name, node.config().url()),
                        "Create it there, or grant the user rights on it"));
    if (!table.kind().isReplicated()
        && members.stream().filter(other -> other.shard == member.shard).count() > 1) {
      throw new CannotStage(
          "shard %s has several replicas, but %s is not replicated".formatted(member.shard, name),
          "Use a Replicated engine for it");
    }
    checkColumns(table, node);
    return new Shard(member.shard, member.weight, request.on(node, table));
  }

  /**
   * The gate casts to the Distributed table's types, and the shard's table computes the defaults.
   */
  private void checkColumns(TargetTable table, ClickHouseServer node) {
    for (TargetTable.Field field : request.target().columns()) {
      boolean isFed = request.columnNames().contains(field.name());
      boolean isAlike =
          table.columns().stream()
              .anyMatch(
                  own ->
                      own.name().equals(field.name())
                          && (isFed
                              ? own.isWritable() && own.type().equals(field.type())
                              : own.expression().equals(field.expression())));
      if (!isAlike && (isFed || (field.isStored() && !field.expression().isEmpty()))) {
        throw new CannotStage(
            "its column %s differs from that of %s on %s"
                .formatted(field.name(), table.name(), node.config().url()),
            "Give both tables the same columns");
      }
    }
  }

  private List<Member> membersOn(ClickHouseServer server) {
    List<List<String>> rows =
        server
            .queryIfAllowed(
                "SELECT shard_num, shard_weight, default_database, is_local FROM system.clusters WHERE cluster = %s ORDER BY shard_num, replica_num"
                    .formatted(Sql.text(expand(request.server(), distribution().cluster()))),
                cancellation)
            .orElseThrow(
                () ->
                    new CannotStage(
                        "the user " + server.config().login() + " lacks grants",
                        "GRANT SELECT ON system.clusters"));
    if (rows.isEmpty()) {
      throw new CannotStage(
          "%s does not know the cluster %s"
              .formatted(server.config().url(), distribution().cluster()),
          "List only its servers under nodes");
    }
    return rows.stream()
        .map(
            row ->
                new Member(
                    Integer.parseInt(row.get(0)),
                    Integer.parseInt(row.get(1)),
                    row.get(2),
                    row.get(3).equals("1")))
        .toList();
  }

  private String expand(ClickHouseServer server, String text) {
    return MACRO
        .matcher(text)
        .replaceAll(
            macro ->
                Matcher.quoteReplacement(
                    server
                        .queryIfAllowed(
                            "SELECT getMacro(" + Sql.text(macro.group(1)) + ")", cancellation)
                        .map(rows -> rows.get(0).get(0))
                        .orElse(macro.group())));
  }

  private static boolean isDown(FloeException failure) {
    return failure.code() == ErrorCode.CONNECTION_FAILED
        || failure.code() == ErrorCode.CONNECTION_LOST;
  }

  private TableEngine.Distribution distribution() {
    return request.target().engine().distribution().orElseThrow();
  }
}
