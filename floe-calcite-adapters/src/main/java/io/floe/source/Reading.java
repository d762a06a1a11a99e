package io.floe.source;

/**
 * The way to fetch a value that loses nothing.
 *
 * @param selection what to select, with {@code %1$s} for the value
 */
public record Reading(String selection, Wire wire) {
  public static Reading plain(Wire wire) {
    return new Reading("%s", wire);
  }

  public String of(String value) {
    return selection.formatted(value);
  }
}
