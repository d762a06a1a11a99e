package io.floe.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Defaults;
import com.google.common.util.concurrent.MoreExecutors;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Calls each method of each JDBC interface, so that none is left to a library's default by
 * oversight.
 */
class EveryMethodTest {
  private static final String CONFIG =
      "version: '0.2'\nconnections: { lite: { odbc: { connection_string: Driver=SQLite3 } } }";
  private static final String QUERY = "SELECT '1' AS \"1\"";

  @TempDir Path folder;
  private Connection shared;

  /** Opens the object to be called. */
  private interface Opener {
    Object open(Connection connection) throws SQLException;
  }

  private record Subject(Class<?> type, Opener opener, String refusable) {
    @Override
    public String toString() {
      return type.getSimpleName();
    }
  }

  /** Each with a pattern for the methods that it may refuse as unsupported. */
  static Stream<Subject> subjects() {
    String ofStatements =
        "execute(Large)?(Update)?|getGeneratedKeys|setCursorName|setMaxFieldSize|setFetchDirection";
    return Stream.of(
        new Subject(
            Connection.class,
            connection -> connection,
            "create(Statement|ArrayOf|N?Clob|Blob|SQLXML|Struct)|prepare(Call|Statement)|(set|release)Savepoint|rollback|set(Holdability|NetworkTimeout|Schema|TransactionIsolation|ShardingKey.*)"),
        new Subject(DatabaseMetaData.class, Connection::getMetaData, "get(Table|Column)Privileges"),
        new Subject(Statement.class, Connection::createStatement, ofStatements),
        new Subject(
            PreparedStatement.class,
            connection -> connection.prepareStatement("SELECT ?"),
            ofStatements + "|setUnicodeStream"),
        new Subject(
            CallableStatement.class,
            connection -> connection.prepareCall("SELECT ?"),
            ofStatements + "|setUnicodeStream"),
        new Subject(
            ParameterMetaData.class,
            connection -> connection.prepareStatement("SELECT ?").getParameterMetaData(),
            ""),
        new Subject(
            ResultSetMetaData.class,
            connection -> connection.prepareStatement(QUERY).getMetaData(),
            ""),
        new Subject(
            ResultSet.class,
            connection -> {
              ResultSet results = connection.createStatement().executeQuery(QUERY);
              results.next();
              return results;
            },
            "update.*|(insert|delete|refresh|moveTo.*)Row|cancelRowUpdates|absolute|relative|previous|first|last|isLast|beforeFirst|afterLast|setFetchDirection|get(Array|Blob|N?Clob|Ref|RowId|SQLXML|URL|UnicodeStream|CursorName|BigDecimal)"));
  }

  @ParameterizedTest
  @MethodSource("subjects")
  void eachMethodAnswersOrFailsWithACode(Subject subject) throws Exception {
    Object target = subject.opener.open(connection());
    for (Method method : methodsOf(subject)) {
      SQLException error = call(target, method);
      if (method.getName().matches("close.*|abort|next")) {
        target = subject.opener.open(connection());
      }
      if (error != null) {
        assertThat((Throwable) error)
            .as("%s", method)
            .hasMessageMatching("(?s)FLOE-(2001|2005|5005|5006): .*");
        assertThat(error instanceof SQLFeatureNotSupportedException)
            .as("%s", method)
            .isEqualTo(error.getErrorCode() == 2005);
      }
      if (method.getDeclaringClass() == CallableStatement.class) {
        // No procedure has an OUT or a named parameter.
        assertThat((Throwable) error)
            .as("%s", method)
            .isInstanceOf(SQLFeatureNotSupportedException.class);
      } else if (error instanceof SQLFeatureNotSupportedException) {
        assertThat(method.getName()).matches(subject.refusable);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("subjects")
  void afterTheConnectionIsClosedNothingWorksOnIt(Subject subject) throws Exception {
    Connection connection = connection();
    Object target = subject.opener.open(connection);
    connection.close();
    // Its own close comes last, or the methods after it would be refused for that.
    List<Method> methods =
        methodsOf(subject).stream()
            .sorted(Comparator.comparing(method -> method.getName().equals("close")))
            .toList();

    for (Method method : methods) {
      SQLException error = call(target, method);
      if (error != null) {
        assertThat((Throwable) error)
            .as("%s", method)
            .hasMessageMatching("(?s)FLOE-(2005|5005|5008): .*");
      } else if (target instanceof DatabaseMetaData) {
        assertThat(method.getName()).doesNotMatch("get(Schemas|Tables|Columns)");
      } else if (target instanceof AutoCloseable && method.getDeclaringClass() != Wrapper.class) {
        assertThat(method.getName())
            .matches(
                "close|abort|isClosed|isValid|(begin|end)Request|enquote.*|isSimpleIdentifier");
      }
    }
  }

  @AfterEach
  void disconnect() throws SQLException {
    shared.close();
  }

  /** A new one only after a method has closed the last. */
  private Connection connection() throws IOException, SQLException {
    if (shared == null || shared.isClosed()) {
      shared =
          DriverManager.getConnection(
              "jdbc:floe:" + Files.writeString(folder.resolve("floe.yml"), CONFIG));
    }
    return shared;
  }

  private static List<Method> methodsOf(Subject subject) {
    return Arrays.stream(subject.type.getMethods())
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .sorted(Comparator.comparing(Method::toString))
        .toList();
  }

  /** Gives what it throws, which must be an SQLException, or null. */
  private static SQLException call(Object target, Method method) throws IllegalAccessException {
    try {
      method.invoke(
          target,
          Arrays.stream(method.getParameterTypes()).map(EveryMethodTest::argument).toArray());
      return null;
    } catch (InvocationTargetException e) {
      assertThat(e.getCause()).as("%s", method).isInstanceOf(SQLException.class);
      return (SQLException) e.getCause();
    }
  }

  private static Object argument(Class<?> type) {
    return Map.<Class<?>, Object>of(
            int.class,
            1,
            long.class,
            1L,
            String.class,
            "1",
            Class.class,
            String.class,
            Map.class,
            Map.of(),
            Properties.class,
            new Properties(),
            Executor.class,
            MoreExecutors.directExecutor())
        .getOrDefault(type, Defaults.defaultValue(type));
  }
}
