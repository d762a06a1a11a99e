package io.floe.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads the version of this build. */
public final class BuildVersion {
  private BuildVersion() {}

  public static String version() {
    try {
      return Resources.toString(Resources.getResource(BuildVersion.class, "version.txt"), UTF_8)
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
