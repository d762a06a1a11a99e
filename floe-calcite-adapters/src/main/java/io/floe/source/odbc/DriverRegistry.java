package io.floe.source.odbc;

import com.sun.jna.Native;
import java.util.ArrayList;
import java.util.List;

/** The drivers and data source names that the driver manager knows. */
record DriverRegistry(OdbcHandle environment) {
  private static final short FETCH_NEXT = 1;
  private static final int LONGEST_NAME = 256;

  /** One of the two calls that step through a list. */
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
    return list(Odbc::SQLDrivers);
  }

  List<String> dataSources() {
    return list(Odbc::SQLDataSources);
  }

  private List<String> list(Listing listing) {
    List<String> names = new ArrayList<>();
    byte[] name = new byte[LONGEST_NAME];
    while (OdbcHandle.succeeded(
        listing.next(
            environment.value(),
            FETCH_NEXT,
            name,
            (short) name.length,
            new short[1],
            0,
            (short) 0,
            0))) {
      names.add(Native.toString(name, "UTF-8"));
    }
    return names;
  }
}
