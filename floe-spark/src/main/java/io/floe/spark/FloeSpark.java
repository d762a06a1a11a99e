package io.floe.spark;

import io.floe.cli.FloeCommand;
import io.floe.jdbc.Connections;
import java.util.Optional;

/**
 * The main class for {@code spark-submit}. It takes the arguments of {@code floe run}, and exits as
 * that does.
 */
public final class FloeSpark {
  private FloeSpark() {}

  public static void main(String[] arguments) {
    int exitCode;
    try (SparkRunner spark = new SparkRunner()) {
      exitCode =
          FloeCommand.executeRun(
              "floe-spark",
              (url, variables) -> Connections.open(url, variables, Optional.of(spark)),
              arguments);
    }
    System.exit(exitCode);
  }
}
