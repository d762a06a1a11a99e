package io.floe.error;

import java.io.Serializable;

/**
 * The error that a database reported.
 *
 * @param number ClickHouse's error code, or 0 if no server answered
 * @param passing whether it is transient, so that the same request may succeed a moment later
 * @param message the database's own message, exactly as {@link FloeException#problem} quotes it
 */
public record DatabaseFault(int number, boolean passing, String message) implements Serializable {
  public static final DatabaseFault NONE = new DatabaseFault(0, false, "");
}
