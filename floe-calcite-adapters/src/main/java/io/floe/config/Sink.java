package io.floe.config;

import io.floe.config.option.Options;
import io.floe.config.sync.TableDesign;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Where an entity's accepted and rejected rows go.
 *
 * @param create present if a missing target is to be created
 */
public record Sink(
    Table accepted,
    Optional<TableDesign> create,
    WriteMode mode,
    MergeOptions merge,
    Optional<Rejected> rejected) {
  public Optional<Table> rejectTable() {
    return rejected.filter(Table.class::isInstance).map(Table.class::cast);
  }

  /** A destination for rejected rows, in addition to the run's own record of them. */
  public sealed interface Rejected {}

  /** A folder of CSV files. */
  public record Csv(Path folder) implements Rejected {}

  /**
   * A ClickHouse table as the file names it.
   *
   * @param database absent for the connection's own
   * @param options its {@code settings} and {@code publish}
   * @param path what reports call it, if the file says
   */
  public record Table(
      String connection,
      Optional<String> database,
      String table,
      Options options,
      Optional<String> path)
      implements Rejected {
    /** The table's qualified name in SQL. */
    public List<String> sqlName() {
      return database
          .map(other -> List.of(connection, other, table))
          .orElse(List.of(connection, table));
    }
  }
}
