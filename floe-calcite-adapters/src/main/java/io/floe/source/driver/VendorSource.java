package io.floe.source.driver;

import io.floe.batch.BatchStream;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.error.ErrorCode;
import io.floe.source.Dialect;
import io.floe.source.Source;
import io.floe.source.SourceQuery;
import io.floe.source.TypeHint;
import io.floe.type.Column;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * What a source behind an ODBC or a JDBC driver does alike: it identifies its vendor on first use.
 *
 * @param <P> the vendor's profile for this kind of driver
 */
public abstract class VendorSource<P> implements Source {
  private static final long LOGIN_MEMORY = 8 << 20;

  private final String name;
  private final AtomicBoolean hasGivenCaveat = new AtomicBoolean();
  private volatile @Nullable Identified<P> identified;

  /** The database that has answered. */
  public record Identified<P>(Product product, Vendor vendor, Dialect dialect, P profile) {
    public Identified(Product product, Vendor vendor, P profile) {
      this(product, vendor, vendor.dialect(product), profile);
    }
  }

  protected VendorSource(String name) {
    this.name = name;
  }

  /** Logs in to ask which database it is. */
  protected abstract Identified<P> identify(Execution execution);

  protected abstract BatchStream read(P profile, SourceQuery query, Execution execution);

  protected abstract void closeIdle();

  protected final Identified<P> database(Execution execution) {
    Identified<P> known = identified;
    if (known == null) {
      known = identify(execution);
      identified = known;
    }
    return known;
  }

  @Override
  public final BatchStream read(
      SourceQuery query, Map<String, String> settings, Execution execution) {
    Identified<P> database = database(execution);
    if (execution.isLoad() && !hasGivenCaveat.getAndSet(true)) {
      database
          .vendor
          .caveat(database.product)
          .ifPresent(
              caveat ->
                  execution.warn(
                      ErrorCode.PROFILE_UNTESTED.warning(
                          "The connection %s has the profile %s. %s. Compare a first load with its source."
                              .formatted(name, database.vendor.name(), caveat))));
    }
    return read(database.profile, query, execution);
  }

  @Override
  public final String family() {
    return database().vendor.family();
  }

  @Override
  public final Dialect dialect() {
    return database().dialect;
  }

  @Override
  public final Optional<TypeHint> hint(Column column, String declared) {
    return database().vendor.hint(column, declared.toLowerCase(Locale.ROOT));
  }

  @Override
  public final void refresh() {
    identified = null;
    closeIdle();
  }

  /** A statement has identified it by now, unless another has refreshed it since. */
  private Identified<P> database() {
    Identified<P> known = identified;
    if (known != null) {
      return known;
    }
    try (Execution login = new Execution(new Cancellation(), LOGIN_MEMORY, 1)) {
      return database(login);
    }
  }
}
