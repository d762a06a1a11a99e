package io.floe.sql.statement;

import io.floe.batch.Cancellation;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The parameters, limits and callbacks with which a caller executes a statement.
 *
 * @param sets of parameters, of the classes that a {@link io.floe.batch.RowReader} gives. Only an
 *     INSERT takes more than one
 * @param mostRows zero for no limit
 * @param timeout for the execution, and again for each later wait for rows; zero for none
 */
public record StatementRequest(
    List<List<@Nullable Object>> sets,
    long mostRows,
    Duration timeout,
    Cancellation cancellation,
    Consumer<SQLWarning> warnings) {
  public List<@Nullable Object> parameters() {
    return sets.get(0);
  }
}
