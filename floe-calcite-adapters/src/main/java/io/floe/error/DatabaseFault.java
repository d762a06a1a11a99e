package io.floe.error;

import java.io.Serializable;

/**
 * What a database said of a failure.
 *
 * @param number ClickHouse's error code, or 0 if no server answered
 * @param passing whether the same request may succeed a moment later
 * @param message its own words, as they stand in the problem
 */
public record DatabaseFault(int number, boolean passing, String message) implements Serializable {
  public static final DatabaseFault NONE = new DatabaseFault(0, false, "");
}
