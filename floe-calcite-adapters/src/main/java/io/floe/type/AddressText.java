package io.floe.type;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses and prints IP addresses. A cell holds an IPv4 address as a number, and an IPv6 one as its
 * bytes. No name is ever looked up.
 */
public final class AddressText {
  static final int IPV6_BYTES = 16;

  /** A single host. A network prefix, as in PostgreSQL's inet, or a scope would be lost. */
  private static final Pattern HOST =
      Pattern.compile(
          "([\\d.]{7,15}+)(?:/32)?|([\\p{XDigit}]{0,4}+:[\\p{XDigit}:.]{1,44}+)(?:/128)?");

  private AddressText() {}

  /** Also accepts an IPv4-mapped IPv6 address, as in {@code ::ffff:1.2.3.4}. */
  public static boolean parseIpv4(Cell cell) {
    if (!(parse(cell) instanceof Inet4Address address)) {
      return false;
    }
    cell.setExact(Integer.toUnsignedLong(Ints.fromByteArray(address.getAddress())), 0);
    return true;
  }

  /** An IPv4 address is mapped, as ClickHouse does it. */
  public static boolean parseIpv6(Cell cell) {
    InetAddress address = parse(cell);
    if (address == null) {
      return false;
    }
    byte[] bytes = address.getAddress();
    if (address instanceof Inet4Address) {
      bytes = ByteBuffer.allocate(IPV6_BYTES).putLong(0).putInt(0xFFFF).put(bytes).array();
    }
    cell.setBytes(Cell.Form.BINARY, bytes, 0, IPV6_BYTES);
    return true;
  }

  /** In the shortest form. An IPv6 address may lack its last zero bytes. */
  static String of(Cell cell) {
    if (cell.form() == Cell.Form.EXACT) {
      return InetAddresses.fromInteger((int) cell.number()).getHostAddress();
    }
    byte[] bytes = new byte[IPV6_BYTES];
    System.arraycopy(cell.bytes(), 0, bytes, 0, cell.length());
    try {
      InetAddress address = InetAddress.getByAddress(bytes);
      return (address instanceof Inet4Address ? "::ffff:" : "")
          + InetAddresses.toAddrString(address);
    } catch (UnknownHostException e) {
      throw new IllegalStateException("16 bytes are always an address", e);
    }
  }

  private static @Nullable InetAddress parse(Cell cell) {
    Matcher host = HOST.matcher(new String(cell.bytes(), 0, cell.length(), US_ASCII));
    try {
      return host.matches()
          ? InetAddresses.forString(requireNonNullElse(host.group(1), host.group(2)))
          : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }
}
