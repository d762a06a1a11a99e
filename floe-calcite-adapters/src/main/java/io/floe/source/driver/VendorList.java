package io.floe.source.driver;

import io.floe.config.ConnectionString;
import io.floe.config.SourceOptions;
import io.floe.config.SourceProfiles;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** The vendors that a source chooses from. One of them is the generic one. */
public record VendorList(List<Vendor> all) implements SourceProfiles {
  @Override
  public List<String> names() {
    return all.stream().map(Vendor::name).toList();
  }

  /** Those that can use one kind of driver. */
  public <V extends Vendor> List<V> of(Class<V> kind) {
    return all.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  public <V extends Vendor> V choose(Class<V> kind, Product product, SourceOptions options) {
    return of(kind).stream()
        .filter(
            vendor ->
                options
                    .profile()
                    .map(vendor.name()::equals)
                    .orElseGet(() -> vendor.recognizes(product)))
        .min(Comparator.comparing(Vendor::isGeneric))
        .orElseThrow();
  }

  /** Has each vendor {@link Vendor#resolvePaths resolve its paths}. */
  @Override
  public ConnectionString resolvePaths(ConnectionString written, Path folder) {
    ConnectionString string = written;
    for (Vendor vendor : all) {
      string = vendor.resolvePaths(string, folder);
    }
    return string;
  }
}
