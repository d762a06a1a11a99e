package io.floe.source.driver;

import com.google.common.base.Suppliers;
import io.floe.source.Dialect;
import io.floe.source.Source;
import io.floe.source.TypeHint;
import io.floe.type.Column;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a source behind an ODBC or a JDBC driver does alike: it identifies its vendor on first use,
 * and lends a connection to each query.
 *
 * @param <C> the connection
 * @param <P> the vendor's profile for this kind of driver
 */
public abstract class VendorSource<C, P> implements Source, ConnectionProvider.Lifecycle<C> {
  protected final ConnectionProvider<C> provider = new ConnectionProvider<>(this);
  private volatile Supplier<Identified<P>> database = Suppliers.memoize(this::identify);

  /** The database that has answered. */
  public record Identified<P>(Vendor vendor, Dialect dialect, P profile) {}

  /** Logs in to ask which database it is. */
  protected abstract Identified<P> identify();

  protected final Vendor vendor() {
    return database.get().vendor;
  }

  protected final P profile() {
    return database.get().profile;
  }

  @Override
  public final Dialect dialect() {
    return database.get().dialect;
  }

  @Override
  public final Optional<TypeHint> hint(Column column, String declared) {
    return vendor().hint(column, declared.toLowerCase(Locale.ROOT));
  }

  @Override
  public final void refresh() {
    database = Suppliers.memoize(this::identify);
    provider.closeIdle();
  }

  @Override
  public final void close() {
    provider.close();
  }
}
