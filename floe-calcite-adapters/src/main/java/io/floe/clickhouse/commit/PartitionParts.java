package io.floe.clickhouse.commit;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.table.CopySettings;
import io.floe.clickhouse.table.TableFingerprint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The parts of one partition of a step's table, by where they came from. A staged part is known by
 * its UUID, which it loses when it is merged.
 *
 * @param staged how many the staging table has
 * @param present the names, in the staging table, of those that the table now has
 * @param copies the table's parts with those UUIDs, which are more if one was attached twice
 * @param seen how many of the staged parts the table has or lately had
 * @param old the parts that it had before the step, or that were merged from such alone
 * @param merged newer parts that came from a merge or a mutation, and so may hold staged rows. An
 *     insert into a table that folds rows starts at a level above 0, as the staged parts of a view
 *     do
 * @param foreign newer parts with rows and no staged part's UUID
 */
record PartitionParts(
    long staged,
    List<String> present,
    long copies,
    long seen,
    long old,
    long merged,
    long foreign) {
  static final PartitionParts NONE = new PartitionParts(0, List.of(), 0, 0, 0, 0, 0);

  /** By partition id. Absent if the user may not read system.parts. */
  static Optional<Map<String, PartitionParts>> of(
      ClickHouseServer server, Step step, Cancellation cancellation) {
    TableFingerprint before = step.before();
    if (before == null) {
      return Optional.empty();
    }
    List<String> ids = Stream.concat(Stream.of(""), before.partitionIds().stream()).toList();
    String sql =
        """
        WITH NOT (%2$s) AS is_source, (%2$s) AND active AS is_live,
          uuid IN (SELECT uuid FROM system.parts WHERE %1$s AND active) AS is_staged,
          greatest(max_block_number, toInt64(data_version)) > transform(partition_id, [%3$s], CAST([%4$s], 'Array(Int64)'), toInt64(-1)) AS is_new
        SELECT partition_id, countIf(is_source AND active),
          arrayStringConcat(groupArrayIf(name, is_source AND active AND uuid IN (SELECT uuid FROM system.parts WHERE %2$s AND active)), ' '),
          countIf(is_live AND is_staged), uniqExactIf(uuid, NOT is_source AND is_staged),
          countIf(is_live AND NOT is_new AND rows > 0),
          countIf(is_live AND is_new AND NOT is_staged AND (min_block_number < max_block_number OR data_version > max_block_number
            OR level > (SELECT min(level) FROM system.parts WHERE %1$s AND active))),
          countIf(is_live AND is_new AND NOT is_staged AND rows > 0)
        FROM system.parts WHERE database = %5$s AND table IN (%6$s, %7$s) GROUP BY partition_id
        """
            .formatted(
                step.source().name().filter(),
                step.table().filter(),
                ids.stream().map(Sql::text).collect(joining(", ")),
                Joiner.on(", ").join(Lists.transform(ids, before::highestBlockOf)),
                Sql.text(step.table().database()),
                Sql.text(step.table().table()),
                Sql.text(step.source().name().table()));
    return Optional.of(
        server
            .retrying(
                cancellation,
                () ->
                    server.work(
                        sql, CopySettings.over(Map.of(), server, cancellation), cancellation))
            .stream()
            .collect(toMap(row -> row.get(0), PartitionParts::of)));
  }

  /** Whether each staged part is there, or was seen there before a merge took it. */
  boolean hasAllStaged() {
    return present.size() == staged || (seen == staged && merged > 0);
  }

  private static PartitionParts of(List<String> row) {
    return new PartitionParts(
        Long.parseLong(row.get(1)),
        Splitter.on(' ').omitEmptyStrings().splitToList(row.get(2)),
        Long.parseLong(row.get(3)),
        Long.parseLong(row.get(4)),
        Long.parseLong(row.get(5)),
        Long.parseLong(row.get(6)),
        Long.parseLong(row.get(7)));
  }
}
