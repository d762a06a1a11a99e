package io.floe.cli.output;

/** The kind of terminal that standard output is, if any. */
public enum Terminal {
  /** A file or a pipe, which may be read in any character set. */
  NONE("#"),
  ASCII("#"),
  UNICODE("█");

  private final String bar;

  Terminal(String bar) {
    this.bar = bar;
  }

  /** bin/floe finds out, since Java 17 cannot ask about one stream. */
  public static Terminal ofLauncher() {
    return valueOf(System.getProperty("floe.terminal", NONE.name()));
  }

  String bar(int length) {
    return bar.repeat(length);
  }
}
