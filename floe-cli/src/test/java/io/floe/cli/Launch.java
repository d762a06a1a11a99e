package io.floe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A program that was started, whose output goes to files so that it can be read at any time. */
record Launch(Process process, Path outFile, Path errFile) implements Closeable {
  record Done(int exit, String out, String err) {
    /** Fails unless standard output holds nothing but JSON objects, one a line. */
    List<JsonNode> events() throws IOException {
      ObjectMapper json = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
      List<JsonNode> events = new ArrayList<>();
      for (String line : out.lines().toList()) {
        events.add(json.readValue(line, ObjectNode.class));
      }
      return events;
    }

    /** Those fields of each event of that name, with "|" between them. */
    List<String> fields(String event, String... names) throws IOException {
      return events().stream()
          .filter(line -> line.get("event").asText().equals(event))
          .map(
              line ->
                  Stream.of(names).map(name -> line.required(name).asText()).collect(joining("|")))
          .toList();
    }

    Done exits(int expected) {
      assertThat(exit).as(out + err).isEqualTo(expected);
      return this;
    }
  }

  static Launch start(ProcessBuilder program, Path folder) throws IOException {
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    program.directory(folder.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
    return new Launch(program.start(), out, err);
  }

  void awaitOutput(String text) throws Exception {
    while (!new String(Files.readAllBytes(outFile), UTF_8).contains(text)) {
      assertThat(process.isAlive())
          .as(
              "running, having said: %s%s",
              new String(Files.readAllBytes(outFile), UTF_8), Files.readString(errFile))
          .isTrue();
      Thread.sleep(20);
    }
  }

  /** Under script(1), that is what the user types. */
  void type(String keys) throws IOException {
    process.getOutputStream().write(keys.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  Done finish() throws IOException, InterruptedException {
    return new Done(process.waitFor(), Files.readString(outFile), Files.readString(errFile));
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
