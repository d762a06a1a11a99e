package io.floe.cli;

/** Floe's. Bad usage counts as a failure, since 2 is taken. */
final class ExitCodes {
  static final int OK = 0;
  static final int FAILED = 1;
  static final int ABORTED = 2;

  private ExitCodes() {}
}
