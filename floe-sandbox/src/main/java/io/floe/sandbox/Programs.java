package io.floe.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.concurrent.CompletableFuture;

/** Runs command-line programs. */
public final class Programs {
  private Programs() {}

  /** Returns what the program printed, and throws it if the program failed. */
  public static String run(ProcessBuilder program, String input) throws IOException {
    Process process = program.redirectErrorStream(true).start();
    // Fed from another thread, since a program that prints much stops reading.
    CompletableFuture<Void> fed = CompletableFuture.runAsync(() -> feed(process, input));
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(String.join(" ", program.command()) + " failed: " + output);
    }
    fed.join();
    return output.endsWith("\n") ? output.substring(0, output.length() - 1) : output;
  }

  private static void feed(Process process, String input) {
    try (Writer writer = process.outputWriter(UTF_8)) {
      writer.write(input);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
