package io.floe.clickhouse.publish;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.Login;
import io.floe.config.WriteMode;
import java.util.List;
import java.util.Optional;

/** Asks the server what the connection's user may do. */
record Grants(WriteRequest request, Cancellation cancellation) {
  /** Takes a list as GRANT does. Absent if the server cannot tell. */
  Optional<Boolean> has(String grants) {
    return request
        .server()
        .queryIfAllowed("CHECK GRANT " + grants, cancellation)
        .map(rows -> rows.get(0).get(0).equals("1"));
  }

  /** Throws if the server says that batches cannot go into the target itself. */
  void checkDirect() {
    TableName table = request.target().name();
    require("INSERT(" + Sql.names(request.columnNames()) + ")", "INSERT", table);
    if (request.mode() == WriteMode.OVERWRITE) {
      require("TRUNCATE", "TRUNCATE", table);
    }
    if (!request.key().isEmpty()
        && request.mode() != WriteMode.OVERWRITE
        && !request.hasUserToken()) {
      require("SELECT(" + Sql.names(request.key()) + ")", "SELECT", table);
    }
  }

  /** A profile can forbid what the grants allow. */
  void checkNotReadOnly() {
    List<String> readOnly =
        request.server().row("SELECT toUInt8(getSetting('readonly'))", cancellation);
    if (!readOnly.get(0).equals("0")) {
      throw request.unfit(
          "cannot be written by "
              + request.server().config().login()
              + ", whose profile has readonly set",
          "Use a user with readonly = 0");
    }
  }

  private void require(String exact, String privilege, TableName table) {
    if (!has(exact + " ON " + table.sql()).orElse(true)) {
      Login user = request.server().config().login();
      throw request.unfit(
          "cannot be loaded, since the user %s lacks %s".formatted(user, privilege),
          "GRANT %s ON %s TO %s".formatted(privilege, table.sql(), Sql.name(user.user())));
    }
  }
}
