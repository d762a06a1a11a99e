package io.floe.testing;

/** Lets a costly test run on a sample, and at its full size only under {@code bin/check --full}. */
public final class TestSize {
  private TestSize() {}

  public static <T> T of(T sample, T full) {
    return Boolean.getBoolean("floe.full") ? full : sample;
  }
}
