package io.floe.config;

import com.google.common.collect.Streams;
import io.floe.config.option.Options;
import io.floe.config.sync.Evolution;
import io.floe.config.sync.Watermark;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One entity: a target table with its data contract, and optionally the query that loads it.
 *
 * @param replays whether an incremental run also reads the rows of its outstanding rejects
 * @param options its severity, its ClickHouse settings and the like
 */
public record Entity(
    String name,
    Optional<Query> query,
    Sink sink,
    EntityRules rules,
    Evolution evolution,
    Optional<Watermark> watermark,
    boolean replays,
    Options options,
    Optional<Object> metadata) {
  /** The names of the connections that its load is known to use. */
  public List<String> connections() {
    return Streams.concat(
            query.flatMap(Query::source).stream(),
            Stream.of(sink.accepted().connection()),
            sink.rejectTable().map(Sink.Table::connection).stream())
        .toList();
  }

  /** Present if a mirror has made it. */
  public Optional<MirrorTable> mirrored() {
    return query.filter(MirrorTable.class::isInstance).map(MirrorTable.class::cast);
  }

  /** Where an entity's rows come from. */
  public sealed interface Query {
    /** As reports give it. */
    String format();

    /** Its connection, if it has just one. */
    Optional<String> source();

    /** What reports call the source, if the file says. */
    Optional<String> path();

    /** Whether it holds a variable, and so may give another part of the rows each time. */
    boolean varies();
  }

  /**
   * A SELECT in its source's dialect.
   *
   * @param sql throws if a variable in it is not set
   */
  public record NativeQuery(
      String format,
      String connection,
      Supplier<String> sql,
      boolean varies,
      Optional<Integer> fetchSize,
      Optional<PartitionSpec> partition,
      Optional<String> path)
      implements Query {
    @Override
    public Optional<String> source() {
      return Optional.of(connection);
    }
  }

  /** A SELECT in the driver's own SQL. */
  public record OwnQuery(Supplier<String> sql, boolean varies, Optional<String> path)
      implements Query {
    @Override
    public String format() {
      return "sql";
    }

    @Override
    public Optional<String> source() {
      return Optional.empty();
    }
  }

  /**
   * All of one table of a mirror's source.
   *
   * @param masksLeftOut the columns that the mirror's defaults mask, and this table lacks
   */
  public record MirrorTable(
      String format, String mirror, String connection, String table, List<String> masksLeftOut)
      implements Query {
    @Override
    public Optional<String> source() {
      return Optional.of(connection);
    }

    @Override
    public Optional<String> path() {
      return Optional.of(connection + "." + table);
    }

    @Override
    public boolean varies() {
      return false;
    }
  }
}
