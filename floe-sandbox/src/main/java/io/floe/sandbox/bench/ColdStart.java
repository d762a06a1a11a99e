package io.floe.sandbox.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.floe.sandbox.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs a case as a whole process, from its start to its exit. */
record ColdStart(Case load) implements Callable<Long> {
  /** It counts no rows, since only the target tells what was loaded. */
  @Override
  public Long call() throws IOException {
    Programs.run(new ProcessBuilder(load.isPeer ? peer() : floe()), "");
    return 0L;
  }

  private List<String> peer() {
    List<String> command =
        Lists.newArrayList(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Duser.timezone=UTC",
            "-cp",
            Splitter.on(':')
                .splitToStream(System.getProperty("java.class.path"))
                .filter(jar -> jar.matches(".*(/peers/.*|/floe-sandbox.jar)"))
                .collect(joining(":")),
            CopyLoop.class.getName());
    if (load.orders == Orders.ONE) {
      command.add("one");
    }
    return command;
  }

  private List<String> floe() {
    String floe = CopyLoop.variable("FLOE_COMMAND");
    String file = CopyLoop.variable("FLOE_URL").substring("jdbc:floe:".length());
    String source = load.connection + "." + load.orders.table();
    if (load.name().endsWith("SQL")) {
      return List.of(
          floe, "sql", "-c", file, "-e", "INSERT INTO ch.events SELECT * FROM " + source);
    }
    List<String> run =
        Lists.newArrayList(floe, "run", "--var", "SOURCE=" + source, "--entities", "events", "-c");
    run.addAll(
        load == Case.COLD_LEDGER
            ? List.of(
                Path.of(file).resolveSibling(Databases.WITH_LEDGER).toString(), "--log-format=json")
            : List.of(file));
    return run;
  }
}
