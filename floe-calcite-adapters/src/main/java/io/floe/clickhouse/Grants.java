package io.floe.clickhouse;

import io.floe.batch.Cancellation;
import io.floe.config.Login;
import io.floe.config.WriteMode;
import java.util.Optional;

/** Asks the server what the connection's user may do. */
record Grants(Delivery delivery, Cancellation cancellation) {
  /** Takes a list as GRANT does. Absent if the server cannot tell. */
  Optional<Boolean> has(String grants) {
    return delivery
        .server()
        .queryIfAllowed("CHECK GRANT " + grants, cancellation)
        .map(rows -> rows.get(0).get(0).equals("1"));
  }

  /** Throws if the server says that batches cannot go into the target itself. */
  void checkDirect() {
    TableName table = delivery.target().name();
    require("INSERT(" + Sql.names(delivery.columnNames()) + ")", "INSERT", table);
    if (delivery.mode() == WriteMode.OVERWRITE) {
      require("TRUNCATE", "TRUNCATE", table);
    }
    if (!delivery.key().isEmpty()
        && delivery.mode() != WriteMode.OVERWRITE
        && !delivery.hasUserToken()) {
      require("SELECT(" + Sql.names(delivery.key()) + ")", "SELECT", table);
    }
  }

  /** A profile can forbid what the grants allow. */
  void checkNotReadOnly() {
    if (!delivery
        .server()
        .row("SELECT toUInt8(getSetting('readonly'))", cancellation)
        .get(0)
        .equals("0")) {
      throw delivery.unfit(
          "cannot be written by "
              + delivery.server().config().login()
              + ", whose profile has readonly set",
          "Use a user with readonly = 0");
    }
  }

  private void require(String exact, String privilege, TableName table) {
    if (!has(exact + " ON " + table.sql()).orElse(true)) {
      Login user = delivery.server().config().login();
      throw delivery.unfit(
          "cannot be loaded, since the user %s lacks %s".formatted(user, privilege),
          "GRANT %s ON %s TO %s".formatted(privilege, table.sql(), Sql.name(user.user())));
    }
  }
}
