package io.floe.source;

/**
 * How to select and fetch a column's values so that none is changed.
 *
 * @param selection what to select, with {@code %1$s} for the value
 * @param isShortUtf8 whether it is a text of at most a few thousand characters, kept as UTF-8
 */
public record FetchSpec(String selection, FetchFormat format, boolean isShortUtf8) {
  public FetchSpec(String selection, FetchFormat format) {
    this(selection, format, false);
  }

  public static FetchSpec plain(FetchFormat format) {
    return new FetchSpec("%s", format);
  }

  public String of(String value) {
    return selection.formatted(value);
  }
}
