package io.floe.source.driver;

import io.floe.batch.Execution;
import io.floe.source.Dialect;
import io.floe.source.Source;
import io.floe.source.TypeHint;
import io.floe.type.Column;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a source behind an ODBC or a JDBC driver does alike: it identifies its vendor on first use,
 * and lends a connection to each query.
 *
 * @param <C> the connection
 * @param <P> the vendor's profile for this kind of driver
 */
public abstract class VendorSource<C, P> implements Source, ConnectionProvider.Lifecycle<C> {
  protected final ConnectionProvider<C> provider = new ConnectionProvider<>(this);
  private volatile @Nullable Identified<P> identified;

  /** The database that has answered. */
  public record Identified<P>(Vendor vendor, Dialect dialect, P profile) {}

  /** Logs in to ask which database it is. */
  protected abstract Identified<P> identify();

  protected final Vendor vendor() {
    return database().vendor;
  }

  protected final P profile() {
    return database().profile;
  }

  /**
   * A statement's first use of the source comes here, so that a cancel ends its wait for the login.
   */
  protected final P profile(Execution execution) {
    return identified == null ? DriverThread.ask(execution, this::profile) : profile();
  }

  @Override
  public final Dialect dialect() {
    return database().dialect;
  }

  @Override
  public final Optional<TypeHint> hint(Column column, String declared) {
    return vendor().hint(column, declared.toLowerCase(Locale.ROOT));
  }

  @Override
  public final void refresh() {
    identified = null;
    provider.closeIdle();
  }

  @Override
  public final void close() {
    provider.close();
  }

  private Identified<P> database() {
    Identified<P> known = identified;
    if (known == null) {
      known = identify();
      identified = known;
    }
    return known;
  }
}
