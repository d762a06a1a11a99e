package io.floe.clickhouse.table;

import io.floe.clickhouse.client.TableName;
import java.util.List;

/**
 * Where a table's rows are kept, and where else they flow. It decides how a load is published.
 *
 * @param databaseEngine such as Atomic
 * @param views the materialized views that the table feeds
 */
public record Topology(Kind kind, String databaseEngine, List<TableName> views) {
  /** Which servers hold the rows. */
  public enum Kind {
    /** A table of the MergeTree family on one server. */
    SINGLE,
    /** Each replica has a copy. */
    REPLICATED,
    /** ClickHouse Cloud's servers share one copy. */
    SHARED,
    /** Each shard has some, in a table of its own. */
    DISTRIBUTED,
    /** Any other engine, such as Memory or Buffer. */
    OTHER;

    /** Whether several servers hold the same rows, and keep their record of them in Keeper. */
    public boolean isReplicated() {
      return this == REPLICATED || this == SHARED;
    }
  }

  /** Whether its database swaps tables, and knows each by a UUID, on this server alone. */
  public boolean isInAtomicDatabase() {
    return databaseEngine.equals("Atomic");
  }

  public boolean feedsViews() {
    return !views.isEmpty();
  }

  /** Whether an insert also writes to other tables, so that it can fail after storing some rows. */
  public boolean forwardsRows() {
    return feedsViews() || kind == Kind.DISTRIBUTED;
  }
}
