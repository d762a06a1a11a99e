package io.floe.cli.output;

/**
 * The command's exit codes, which are the same as Floe's. Bad usage counts as a failure, since 2 is
 * taken.
 */
public final class ExitCodes {
  public static final int OK = 0;
  public static final int FAILED = 1;
  static final int ABORTED = 2;
  public static final int DIFFERS = 2;
  static final int REJECTED = 3;

  private ExitCodes() {}
}
