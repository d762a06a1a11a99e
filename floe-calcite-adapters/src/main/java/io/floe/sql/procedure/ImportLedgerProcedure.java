package io.floe.sql.procedure;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.parse.Signature;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import io.floe.type.Column;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** {@code CALL floe.import_ledger}: copies a folder of runs into the ledger in ClickHouse. */
final class ImportLedgerProcedure implements Procedure {
  @Override
  public Signature signature() {
    return new Signature(
        "import_ledger",
        "Copies a report.path into the ledger in ClickHouse, and counts the runs added.",
        List.of(Column.text("folder")),
        List.of(),
        Signature.Effect.WRITES);
  }

  @Override
  public StatementResult call(Arguments arguments, StatementContext context) {
    String written = arguments.texts("<folder>").get(0);
    refuseDryRun(context);
    Path base = context.session().config().folder();
    File folder =
        new File(written).isAbsolute() ? new File(written) : new File(base.toFile(), written);
    if (written.isBlank() || !folder.isDirectory()) {
      throw new FloeException(
          ErrorCode.INVALID_STATEMENT,
          "There is no folder " + folder,
          "Give the path of a report.path; a relative one starts at " + base);
    }
    return StatementResult.Count.of(
        context.ledger().importFolder(folder.toPath(), context.request().warnings()));
  }
}
