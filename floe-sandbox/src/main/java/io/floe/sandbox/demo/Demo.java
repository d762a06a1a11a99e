package io.floe.sandbox.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** The entry point of {@code bin/floe demo} and {@code bin/floe sandbox}. */
public final class Demo {
  private static final String FIRST_EXAMPLE = "first-load";

  private final Examples examples = new Examples(pathProperty("floe.home").resolve("sql-examples"));
  private final Path driver = pathProperty("floe.driver");

  private Demo() {}

  /** Takes the command's name and its arguments. */
  public static void main(String[] arguments) throws InterruptedException {
    List<String> rest = List.of(arguments).subList(1, arguments.length);
    Demo demo = new Demo();
    try {
      if (rest.contains("--help") || rest.contains("-h")) {
        demo.help();
      } else if (rest.stream().anyMatch(argument -> argument.startsWith("-"))) {
        // Before any argument is quoted as an unknown example, since a --var may hold a secret.
        throw new IllegalArgumentException(
            arguments[0]
                + " takes no option but --help. It brings its own files, so --var has nothing to set.");
      } else if (arguments[0].equals("sandbox")) {
        demo.serve(rest);
      } else {
        demo.show(rest.isEmpty() ? List.of(FIRST_EXAMPLE) : rest);
      }
    } catch (IOException | SQLException | IllegalArgumentException e) {
      System.err.println("floe: " + e.getMessage());
      System.exit(1);
    }
  }

  private void help() throws IOException {
    System.out.printf(
        """
        Usage: floe demo [EXAMPLE...]   runs examples on databases of their own; by default %s
               floe sandbox             keeps those databases up, until Ctrl-C

        The examples: %s
        """,
        FIRST_EXAMPLE, String.join(", ", examples.names()));
  }

  private void show(List<String> names) throws IOException, SQLException, InterruptedException {
    List<Example> chosen = new ArrayList<>();
    for (String name : names) {
      chosen.add(examples.named(name));
    }
    Path sandbox = startDatabases();
    for (Example example : chosen) {
      System.out.printf("%n== %s ==%n", example.name());
      example.run(sandbox, driver);
    }
    System.out.print(
        """

        These databases are removed now. What to try next:
          bin/floe demo --help   lists the examples; bin/floe demo quarantine runs one
          bin/floe sandbox       keeps the databases up, for DBeaver or for bin/floe sql
          README.md              goes from here to a nightly load of your own
        """);
  }

  private void serve(List<String> arguments) throws IOException, InterruptedException {
    Preconditions.checkArgument(
        arguments.isEmpty(), "sandbox takes no arguments. To run an example: bin/floe demo NAME");
    Path sandbox = startDatabases();
    System.out.printf(
        """

        The sandbox is up. It has odbc.orders in SQLite, and an empty ch.events in ClickHouse.

          JDBC URL   jdbc:floe:%1$s
          Driver     io.floe.jdbc.FloeDriver, in %2$s
          sqlline    bin/floe sql -c %3$s
          Examples   export %4$s=%5$s   (see sql-examples/README.md)

        Try: INSERT INTO ch.events SELECT id, email, amount, created_at FROM odbc.orders;
        Ctrl-C stops it and removes its data.
        """,
        sandbox.resolve("floe.yml"),
        driver,
        shellWord(sandbox.resolve("floe.yml")),
        Example.SANDBOX,
        shellWord(sandbox));
    new CountDownLatch(1).await();
  }

  /** Returns their folder. They are stopped when the JVM ends. */
  private static Path startDatabases() throws IOException {
    DemoDatabases databases = new DemoDatabases();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(databases)));
    System.out.println("Starting ClickHouse, and generating orders in SQLite...");
    return databases.start();
  }

  private static void stop(DemoDatabases databases) {
    try {
      databases.close();
    } catch (IOException e) {
      System.err.println("floe: could not clean up: " + e);
    }
  }

  private static String shellWord(Path path) {
    String text = path.toString();
    return text.matches("[\\w/.-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static Path pathProperty(String name) {
    return Path.of(requireNonNull(System.getProperty(name), "bin/floe sets " + name));
  }
}
