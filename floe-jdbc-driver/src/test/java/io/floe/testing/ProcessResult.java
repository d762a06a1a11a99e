package io.floe.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A program that has run to its end. */
public record ProcessResult(int status, String output, String errors) {
  public static ProcessResult run(ProcessBuilder program, Path folder)
      throws IOException, InterruptedException {
    Path output = folder.resolve("stdout");
    Path errors = folder.resolve("stderr");
    Process process =
        program.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
    try {
      process.getOutputStream().close();
      return new ProcessResult(
          process.waitFor(), Files.readString(output), Files.readString(errors));
    } finally {
      process.destroyForcibly();
    }
  }

  /** Its lines of output, once it is known to have succeeded. */
  public List<String> lines() {
    assertThat(status).as("%s%n%s", output, errors).isZero();
    return output.lines().toList();
  }
}
