package io.floe.jdbc.value;

import static java.util.Objects.requireNonNullElse;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Column;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The getters of one column. Those that are not here refuse, by way of {@link RefusedGetters}. */
final class ValueAccessor implements RefusedGetters {
  private final Column column;
  private final Class<?> objectClass;
  private final Supplier<@Nullable Object> current;
  private final Supplier<@Nullable Object> bytes;

  /** The last argument gives the value too, but a text as its bytes, which need not be UTF-8. */
  ValueAccessor(
      Column column, Supplier<@Nullable Object> current, Supplier<@Nullable Object> bytes) {
    this.bytes = bytes;
    this.column = column;
    this.objectClass = JdbcType.of(column.type()).objectClass();
    this.current = current;
  }

  @Override
  public <T> @Nullable T getObject(@Nullable Class<T> type) {
    if (type == null) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE,
          "getObject was given no class",
          "Name one, or leave the argument out");
    }
    Object value = (type == byte[].class ? bytes : current).get();
    return value == null ? null : JavaValues.convert(value, type, column.name());
  }

  /**
   * A time that the JVM's zone skips has no Timestamp, and a caller that takes any class gets it
   * exactly.
   */
  @Override
  public @Nullable Object getObject() {
    Object value = current.get();
    if (value instanceof LocalDateTime wallClock) {
      return LegacyDates.equalTimestamp(wallClock, null).map(Object.class::cast).orElse(wallClock);
    }
    return value == null ? null : JavaValues.convert(value, objectClass, column.name());
  }

  /** No column has a type that a map could name. */
  @Override
  public @Nullable Object getObject(@Nullable Map<String, Class<?>> types) {
    return getObject();
  }

  @Override
  public boolean wasNull() {
    return bytes.get() == null;
  }

  @Override
  public boolean getBoolean() {
    return requireNonNullElse(getObject(Boolean.class), false);
  }

  @Override
  public byte getByte() {
    return requireNonNullElse(getObject(Byte.class), (byte) 0);
  }

  @Override
  public short getShort() {
    return requireNonNullElse(getObject(Short.class), (short) 0);
  }

  @Override
  public int getInt() {
    return requireNonNullElse(getObject(Integer.class), 0);
  }

  @Override
  public long getLong() {
    return requireNonNullElse(getObject(Long.class), 0L);
  }

  @Override
  public float getFloat() {
    return requireNonNullElse(getObject(Float.class), 0f);
  }

  @Override
  public double getDouble() {
    return requireNonNullElse(getObject(Double.class), 0d);
  }

  @Override
  public @Nullable String getString() {
    return getObject(String.class);
  }

  @Override
  public @Nullable String getNString() {
    return getObject(String.class);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal() {
    return getObject(BigDecimal.class);
  }

  @Override
  public byte @Nullable [] getBytes() {
    return getObject(byte[].class);
  }

  @Override
  public @Nullable Date getDate(@Nullable Calendar zone) {
    LocalDate date = getObject(LocalDate.class);
    return date == null ? null : LegacyDates.date(date, zone);
  }

  @Override
  public @Nullable Time getTime(@Nullable Calendar zone) {
    LocalTime time = getObject(LocalTime.class);
    return time == null ? null : LegacyDates.time(time, zone);
  }

  @Override
  public @Nullable Timestamp getTimestamp(@Nullable Calendar zone) {
    LocalDateTime wallClock = getObject(LocalDateTime.class);
    return wallClock == null ? null : LegacyDates.timestamp(wallClock, zone);
  }

  @Override
  public @Nullable InputStream getBinaryStream() {
    byte[] bytes = getBytes();
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable Reader getCharacterStream() {
    String text = getString();
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream() {
    return getCharacterStream();
  }

  /** Other characters come in UTF-8, and are not lost. */
  @Override
  public @Nullable InputStream getAsciiStream() {
    return getBinaryStream();
  }
}
