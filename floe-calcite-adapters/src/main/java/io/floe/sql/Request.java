package io.floe.sql;

import io.floe.batch.Cancellation;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asks of one execution.
 *
 * @param parameters of the classes that a {@link io.floe.batch.RowReader} gives
 * @param mostRows zero for no limit
 * @param timeout for the execution, and again for each later wait for rows; zero for none
 */
public record Request(
    List<@Nullable Object> parameters,
    long mostRows,
    Duration timeout,
    Cancellation cancellation,
    Consumer<SQLWarning> warnings) {}
