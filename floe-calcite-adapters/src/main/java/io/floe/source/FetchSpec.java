package io.floe.source;

/**
 * How to select and fetch a column's values so that none is changed.
 *
 * @param selection what to select, with {@code %1$s} for the value
 */
public record FetchSpec(String selection, FetchFormat format) {
  public static FetchSpec plain(FetchFormat format) {
    return new FetchSpec("%s", format);
  }

  public String of(String value) {
    return selection.formatted(value);
  }
}
