package io.floe.jdbc;

import static java.util.Objects.requireNonNull;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.BatchUpdateException;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A dynamic proxy around one JDBC object. Whatever is thrown behind it, by the engine or by
 * Avatica, leaves as an SQLException with an SQLState and a FLOE code; every JDBC object that is
 * returned gets such a proxy in turn.
 */
final class SqlExceptionProxy implements InvocationHandler {
  private static final List<Class<?>> WRAPPED =
      List.of(
          Connection.class,
          PreparedStatement.class,
          Statement.class,
          ResultSet.class,
          ResultSetMetaData.class,
          ParameterMetaData.class,
          DatabaseMetaData.class);

  private final Object target;
  private final Object view;

  /** A JDBC object that keeps its proxy, so that callers always get the same instance. */
  interface Owner {
    SqlExceptionProxy proxy();
  }

  /**
   * The last argument is the interface that callers see, which for a prepared statement may be
   * CallableStatement.
   */
  SqlExceptionProxy(Object target, Class<?> face) {
    this.target = target;
    this.view =
        Proxy.newProxyInstance(
            SqlExceptionProxy.class.getClassLoader(), new Class<?>[] {face}, this);
  }

  <T> T view(Class<T> type) {
    return type.cast(view);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws SQLException {
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> proxy == requireNonNull(arguments)[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> target.getClass().getSimpleName();
      };
    }
    if (method.getDeclaringClass() == Wrapper.class) {
      Class<?> type = (Class<?>) requireNonNull(arguments)[0];
      return method.getReturnType() == boolean.class
          ? type != null && type.isInstance(view)
          : unwrap(view, type);
    }
    if (method.getDeclaringClass() == CallableStatement.class) {
      throw FloeException.unsupported(
              "An OUT or named parameter", "Set parameters by position, and read the result set")
          .toSqlException();
    }
    try {
      Object result = method.invoke(target, arguments);
      if (result == null
          || !method.getReturnType().isInterface()
          || !WRAPPED.contains(method.getReturnType())) {
        return result;
      }
      return (result instanceof Owner owner
              ? owner.proxy()
              : new SqlExceptionProxy(result, method.getReturnType()))
          .view;
    } catch (InvocationTargetException e) {
      throw translate(requireNonNull(e.getCause()), method);
    } catch (IllegalAccessException e) {
      throw translate(e, method);
    }
  }

  /** Nothing behind the JDBC interfaces is for callers, so an object wraps only itself. */
  static <T> T unwrap(Object wrapper, @Nullable Class<T> type) throws SQLException {
    if (type == null || !type.isInstance(wrapper)) {
      throw new FloeException(
              ErrorCode.JDBC_MISUSE, "This object wraps no " + type, "Ask isWrapperFor first")
          .toSqlException();
    }
    return type.cast(wrapper);
  }

  private static SQLException translate(Throwable thrown, Method method) {
    String call = method.getDeclaringClass().getSimpleName() + "." + method.getName();

    if (thrown instanceof BatchUpdateException translated) {
      return translated;
    }
    SQLException error =
        FloeException.within(thrown).orElseGet(() -> explain(thrown, call)).toSqlException();
    // That method may throw no other class.
    return method.getName().equals("setClientInfo")
        ? new SQLClientInfoException(
            error.getMessage(), error.getSQLState(), error.getErrorCode(), Map.of())
        : error;
  }

  private static FloeException explain(Throwable thrown, String call) {
    if (thrown instanceof SQLFeatureNotSupportedException
        || thrown instanceof UnsupportedOperationException) {
      return FloeException.unsupported(
          call, "Results are read forward once, and only INSERT writes");
    }
    if (thrown instanceof SQLException || thrown instanceof IndexOutOfBoundsException) {
      return new FloeException(
          ErrorCode.JDBC_MISUSE,
          call + " failed: " + thrown.getMessage(),
          "Check the call's arguments and its order");
    }
    return FloeException.from(thrown);
  }
}
