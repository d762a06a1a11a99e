package io.floe.sql.procedure;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.floe.sql.parse.Command;
import io.floe.sql.parse.Signature;
import io.floe.sql.statement.Queries;
import io.floe.sql.statement.StatementContext;
import io.floe.sql.statement.StatementResult;
import java.util.List;

/** The one list of procedures, which the parser, JDBC's metadata and CALL all read. */
public final class Procedures {
  private static final ImmutableMap<Signature, Procedure> ALL =
      Maps.uniqueIndex(
          List.of(
              RunProcedure.RUN,
              new VerifyProcedure(),
              RunProcedure.REPLAY,
              new RecoverProcedure(),
              new PurgeProcedure(),
              new ImportLedgerProcedure(),
              new NativeExecuteProcedure(),
              new RefreshProcedure(),
              new DiagnoseProcedure(),
              new DraftProcedure()),
          Procedure::signature);

  private Procedures() {}

  public static List<Signature> signatures() {
    return ALL.keySet().asList();
  }

  public static StatementResult call(Command.Planned call, StatementContext context) {
    Signature signature = call.procedure().orElseThrow();
    Procedure procedure = requireNonNull(ALL.get(signature));
    Arguments arguments = new Arguments(signature.name(), new Queries(context).arguments(call));
    return call.explain()
        ? procedure.explain(arguments, context)
        : procedure.call(arguments, context);
  }
}
