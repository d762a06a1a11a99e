package io.floe.source;

import io.floe.batch.Carrier;
import java.util.List;

/** How a selected value is asked for from the database's driver. */
public enum Wire {
  LONG(Carrier.LONG),
  DOUBLE(Carrier.DOUBLE),
  /** A date, timestamp or decimal in the database's own binary form. */
  NATIVE(Carrier.LONG),
  /** Text that is known to be ASCII, such as a number or a date. */
  ASCII(Carrier.BYTES),
  /** A number as text, whose point may be the comma of the process's locale. */
  LOCAL_NUMBER(Carrier.BYTES),
  /** Text from a driver that is known to give UTF-8. */
  UTF8(Carrier.BYTES),
  TEXT(Carrier.BYTES),
  BINARY(Carrier.BYTES);

  private final Carrier carrier;

  Wire(Carrier carrier) {
    this.carrier = carrier;
  }

  public static List<Carrier> carriers(List<Wire> wires) {
    return wires.stream().map(wire -> wire.carrier).toList();
  }
}
