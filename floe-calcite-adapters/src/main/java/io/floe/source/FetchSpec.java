package io.floe.source;

/**
 * The way to fetch a value that loses nothing.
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
