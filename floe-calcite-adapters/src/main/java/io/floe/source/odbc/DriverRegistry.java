package io.floe.source.odbc;

import com.google.common.base.Splitter;
import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The drivers and data source names that the driver manager knows. */
record DriverRegistry(OdbcHandle environment) {
  private static final short FETCH_NEXT = 1;
  private static final short LONGEST_NAME = 256;
  private static final int RTLD_LAZY = 1;

  /** Windows gives narrow text in its code page. */
  private static final TextWidth WIDTH = Platform.isWindows() ? TextWidth.WIDE : TextWidth.NARROW;

  /** One of the calls that step through a list. */
  private interface Listing {
    short next(
        long environment,
        short direction,
        byte[] name,
        short capacity,
        short[] length,
        long more,
        short moreCapacity,
        long moreLength);
  }

  List<String> drivers() {
    return list(WIDTH.choose(Odbc::SQLDrivers, Odbc::SQLDriversW));
  }

  List<String> dataSources() {
    return list(WIDTH.choose(Odbc::SQLDataSources, Odbc::SQLDataSourcesW));
  }

  /**
   * Why a library that exists does not load. Whatever the reason, unixODBC says only "file not
   * found".
   */
  static Optional<String> loadFailure(String library) {
    // Debian registers drivers by their bare names, which stand in a folder of their own.
    Stream<File> folders =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getProperty("jna.platform.library.path", ""))
            .flatMap(folder -> Stream.of(new File(folder, "odbc"), new File(folder)));
    return (library.contains("/")
            ? Stream.of(new File(library))
            : folders.map(folder -> new File(folder, library)))
        .filter(File::isFile)
        .findFirst()
        .flatMap(DriverRegistry::open);
  }

  @SuppressWarnings("deprecation") // JNA 5.9 has no close.
  private static Optional<String> open(File library) {
    try {
      NativeLibrary.getInstance(
              library.getAbsolutePath(), Map.of(Library.OPTION_OPEN_FLAGS, RTLD_LAZY))
          .dispose();
      return Optional.empty();
    } catch (UnsatisfiedLinkError e) { // The loader's own words follow JNA's first line.
      return String.valueOf(e.getMessage()).lines().skip(1).findFirst();
    }
  }

  private List<String> list(Listing listing) {
    List<String> names = new ArrayList<>();
    byte[] name = TextWidth.buffer(LONGEST_NAME);
    while (OdbcHandle.succeeded(
        listing.next(
            environment.value(), FETCH_NEXT, name, LONGEST_NAME, new short[1], 0, (short) 0, 0))) {
      names.add(WIDTH.decode(name));
    }
    return names;
  }
}
