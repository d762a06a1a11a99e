package io.floe.sandbox.demo;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/**
 * A folder with a configuration, and a script, one for each night, or a Java program that uses it.
 */
record Example(Path folder) {
  /** The variable through which an example's configuration finds the databases' folder. */
  static final String SANDBOX = "SANDBOX";

  String name() {
    return folder.toFile().getName();
  }

  Path config() {
    return folder.resolve("floe.yml");
  }

  /** Prints what it does to standard output. */
  void run(Path sandbox, Path driver) throws IOException, SQLException, InterruptedException {
    Path program = folder.resolve("Main.java");
    if (Files.exists(program)) {
      runProgram(program, sandbox, driver);
      return;
    }
    if (Files.exists(folder.resolve("script.sql"))) {
      runScript("script.sql", sandbox, 1);
    }
    for (int night = 1; Files.exists(folder.resolve("night-" + night + ".sql")); night++) {
      runScript("night-" + night + ".sql", sandbox, night);
    }
  }

  private void runScript(String script, Path sandbox, int night) throws IOException, SQLException {
    Properties variables = new Properties();
    variables.setProperty(SANDBOX, sandbox.toString());
    variables.setProperty("NIGHT", String.valueOf(night));
    try (Connection connection = DriverManager.getConnection("jdbc:floe:" + config(), variables)) {
      Transcript.print(Files.readString(folder.resolve(script)), connection);
    }
  }

  private void runProgram(Path program, Path sandbox, Path driver)
      throws IOException, InterruptedException {
    if (ModuleFinder.ofSystem().find("jdk.compiler").isEmpty()) {
      throw new IOException("this example is compiled as it starts. Set JAVA_HOME to a JDK.");
    }
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            driver.toString(),
            program.toString(),
            config().toString());
    java.environment().put(SANDBOX, sandbox.toString());
    System.out.println();
    if (java.inheritIO().start().waitFor() != 0) {
      throw new IOException(program + " failed.");
    }
  }
}
