package io.floe.cli;

import io.floe.cli.output.Comparisons;
import io.floe.cli.output.ExitCodes;
import io.floe.cli.output.Notice;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * {@code floe verify}: executes {@code CALL floe.verify}, shows its rows, and sets the exit code.
 */
@Command(
    name = "verify",
    description = "Compares each source with its target, value by value, and changes neither.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Every target agrees with its source.",
      "1:One could not be compared, or the command is wrong.",
      "2:A target differs from its source."
    })
final class VerifyCommand implements Callable<Integer> {
  @Mixin ConfigOption config = new ConfigOption();
  @Mixin EntitiesOption entities = new EntitiesOption();

  @Override
  public Integer call() throws SQLException {
    List<String> names = entities.names();
    try (Connection connection = config.connect();
        PreparedStatement call =
            connection.prepareStatement(
                "CALL floe.verify("
                    + String.join(", ", Collections.nCopies(names.size(), "?"))
                    + ")")) {
      for (int index = 0; index < names.size(); index++) {
        call.setString(index + 1, names.get(index));
      }
      try (ResultSet rows = call.executeQuery()) {
        Comparisons found = Comparisons.read(rows);
        Notice.warn(connection.getWarnings());
        Notice.warn(call.getWarnings());
        System.out.print(found.text());
        return found.differing() == 0 ? ExitCodes.OK : ExitCodes.DIFFERS;
      }
    }
  }
}
