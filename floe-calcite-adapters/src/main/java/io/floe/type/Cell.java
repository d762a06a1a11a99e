package io.floe.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.floe.batch.RowReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One value, in a holder that is reused from row to row so that no object is made per value.
 * Readers fill it, casts change it in place, and writers store it.
 */
public final class Cell {
  /** UTC's offset, as PostgreSQL writes it. */
  public static final String UTC_OFFSET = "+00";

  public static final long DAY_SECONDS = 86_400;
  public static final long SECOND_NANOS = 1_000_000_000;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  /** Which fields hold the value. */
  public enum Form {
    NULL,
    /** {@link #number} is 0 or 1. */
    BOOLEAN,
    /** An integer or decimal: {@link #number} unscaled, with {@link #scale}. */
    EXACT,
    /** An integer or decimal that does not fit a long: {@link #decimal}. */
    WIDE,
    /** {@link #real} holds a float exactly. */
    FLOAT32,
    FLOAT64,
    TEXT,
    BINARY,
    /** {@link #number} is the epoch day. */
    DATE,
    /** {@link #number} is the epoch second, with {@link #nanos}. */
    TIMESTAMP,
    /**
     * {@link #number} is nanoseconds since midnight; ClickHouse's may be negative, or past a day.
     */
    TIME
  }

  private Form form = Form.NULL;
  private long number;
  private int scale;
  private int nanos;
  private boolean wallClock;
  private boolean offset;
  private double real;
  private BigDecimal wide = BigDecimal.ZERO;
  private byte[] bytes = new byte[64];
  private int length;

  /** Ten to a power from 0 to 18. */
  public static long tenTo(int power) {
    return POWERS[power];
  }

  public Form form() {
    return form;
  }

  public long number() {
    return number;
  }

  public int scale() {
    return scale;
  }

  public int nanos() {
    return nanos;
  }

  public double real() {
    return real;
  }

  /** The cell's own array, of which {@link #length} bytes count. */
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public BigDecimal decimal() {
    return form == Form.WIDE ? wide : BigDecimal.valueOf(number, scale);
  }

  public LocalDateTime timestamp() {
    return LocalDateTime.ofEpochSecond(number, nanos, ZoneOffset.UTC);
  }

  /** Takes the value of another cell. */
  public void copyFrom(Cell other) {
    if (other.form == Form.TEXT || other.form == Form.BINARY) {
      setBytes(other.form, other.bytes, 0, other.length);
    }
    form = other.form;
    number = other.number;
    scale = other.scale;
    nanos = other.nanos;
    wallClock = other.wallClock;
    offset = other.offset;
    real = other.real;
    wide = other.wide;
  }

  public void setNull() {
    form = Form.NULL;
  }

  /** Takes an object as {@link RowReader} gives it. A timestamp is a wall-clock time. */
  public void setValue(Object value) {
    if (value instanceof Boolean flag) {
      setBoolean(flag);
    } else if (value instanceof BigDecimal decimal) {
      setDecimal(decimal);
    } else if (value instanceof Double number) {
      setFloat64(number);
    } else if (value instanceof Float number) {
      setFloat32(number);
    } else if (value instanceof Number whole) {
      setExact(whole.longValue(), 0);
    } else if (value instanceof LocalDate date) {
      setDate(date.toEpochDay());
    } else if (value instanceof LocalDateTime time) {
      setWallClock(time.toEpochSecond(ZoneOffset.UTC), time.get(ChronoField.NANO_OF_SECOND));
    } else {
      byte[] text = CellText.toBytes(value);
      setBytes(value instanceof byte[] ? Form.BINARY : Form.TEXT, text, 0, text.length);
    }
  }

  public void setBoolean(boolean value) {
    set(Form.BOOLEAN, value ? 1 : 0);
  }

  /** The scale is from 0 to 18. */
  public void setExact(long unscaled, int digits) {
    set(Form.EXACT, unscaled);
    scale = digits;
  }

  public void setDecimal(BigDecimal value) {
    if (value.scale() >= 0
        && value.scale() < POWERS.length
        && value.unscaledValue().bitLength() < Long.SIZE) {
      setExact(value.unscaledValue().longValue(), value.scale());
    } else {
      form = Form.WIDE;
      wide = value;
    }
  }

  public void setFloat32(float value) {
    form = Form.FLOAT32;
    real = value;
  }

  public void setFloat64(double value) {
    form = Form.FLOAT64;
    real = value;
  }

  public void setDate(long epochDay) {
    set(Form.DATE, epochDay);
  }

  public void setTimestamp(long epochSecond, int nanoOfSecond) {
    set(Form.TIMESTAMP, epochSecond);
    nanos = nanoOfSecond;
    wallClock = false;
    offset = false;
  }

  /** A timestamp that was written with that offset from UTC. */
  public void setOffsetTime(long localSecond, int nanoOfSecond, int offsetSeconds) {
    setTimestamp(localSecond - offsetSeconds, nanoOfSecond);
    offset = offsetSeconds != 0;
  }

  public boolean isWallClock() {
    return form == Form.TIMESTAMP && wallClock;
  }

  /** Whether a timestamp was written with an offset other than zero. */
  public boolean hasOffset() {
    return offset;
  }

  /** A timestamp from epoch ticks with that many digits of a second. */
  public void setTicks(long ticks, int digits) {
    setTimestamp(
        Math.floorDiv(ticks, tenTo(digits)),
        (int) (Math.floorMod(ticks, tenTo(digits)) * tenTo(9 - digits)));
  }

  /**
   * A timestamp that came without a zone. It counts as UTC unless it is {@link #placeIn placed}.
   */
  public void setWallClock(long epochSecond, int nanoOfSecond) {
    setTimestamp(epochSecond, nanoOfSecond);
    wallClock = true;
  }

  /** Gives a wall-clock time its zone. Returns false if the zone's clocks skip or repeat it. */
  public boolean placeIn(ZoneId zone) {
    if (!isWallClock() || zone.equals(ZoneOffset.UTC)) {
      return true;
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(timestamp());
    if (offsets.size() == 1) {
      setTimestamp(number - offsets.get(0).getTotalSeconds(), nanos);
    }
    return offsets.size() == 1;
  }

  /** Turns a timestamp in UTC into what the zone's clocks show. */
  public void showIn(ZoneId zone) {
    if (form == Form.TIMESTAMP) {
      setWallClock(
          number + zone.getRules().getOffset(Instant.ofEpochSecond(number)).getTotalSeconds(),
          nanos);
    }
  }

  /** Cuts a timestamp or a time to that many digits of a second. Returns false if any were lost. */
  public boolean keepDigits(int digits) {
    long excess = (form == Form.TIME ? number : nanos) % tenTo(9 - digits);
    if (form == Form.TIME) {
      number -= excess;
    } else {
      nanos -= (int) excess;
    }
    return excess == 0;
  }

  public void setTime(long nanoOfDay) {
    set(Form.TIME, nanoOfDay);
  }

  /** Takes blanks of any script from both ends of a text. */
  public void trim() {
    int start = 0;
    while (start < length && bytes[start] == ' ') {
      start++;
    }
    while (length > start && bytes[length - 1] == ' ') {
      length--;
    }
    length -= start;
    System.arraycopy(bytes, start, bytes, 0, length);
    // A byte below the blank is a control character, or part of one that is not ASCII.
    if (length > 0 && (bytes[0] < ' ' || bytes[length - 1] < ' ') && CellText.isUtf8(this)) {
      setText(CharMatcher.whitespace().trimFrom(new String(bytes, 0, length, UTF_8)));
    }
  }

  public void setText(String text) {
    form = Form.TEXT;
    bytes = text.getBytes(UTF_8);
    length = bytes.length;
  }

  /** Copies text or a binary value out of an array, which may be the cell's own. */
  public void setBytes(Form as, byte[] data, int start, int count) {
    makeRoom(as, count);
    System.arraycopy(data, start, bytes, 0, count);
  }

  /** Takes the zero bytes from the end of a text of fixed size. */
  public void dropPadding() {
    while (length > 0 && bytes[length - 1] == 0) {
      length--;
    }
  }

  /**
   * Makes it a text or a binary value of that length, for the caller to write into {@link #bytes}.
   */
  public void makeRoom(Form as, int count) {
    if (bytes.length < count) {
      bytes = new byte[Math.max(count, 2 * bytes.length)];
    }
    form = as;
    length = count;
  }

  private void set(Form as, long value) {
    form = as;
    number = value;
    scale = 0;
  }
}
