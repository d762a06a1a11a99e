package io.floe.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/**
 * The connections that a test runs on. Those to MySQL run under bin/check-mysql, and all others
 * under bin/check.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Tag(Sources.TAG)
@ArgumentsSource(Sources.Provider.class)
public @interface Sources {
  /** Marks the tests that bin/check-mysql runs. */
  String TAG = "sources";

  /** The system property that bin/check-mysql sets. */
  String MYSQL_HOME = "floe.mysql";

  /** By default every driver, and the generic profile over those of servers. */
  String[] value() default {
    "pg",
    "maria",
    "mysql",
    "lite",
    "generic_pg",
    "generic_maria",
    "generic_mysql",
    "isolated_pg",
    "isolated_mysql",
    "jdbc_pg",
    "jdbc_maria",
    "jdbc_mysql",
    "jdbc_lite",
    "jdbc_generic_pg",
    "jdbc_generic_maria",
    "jdbc_generic_mysql"
  };

  /** Picks those of the command that is running. */
  final class Provider implements ArgumentsProvider {
    public static boolean runsMySql() {
      return System.getProperty(MYSQL_HOME) != null;
    }

    public static List<String> among(String... connections) {
      return Arrays.stream(connections)
          .filter(name -> name.endsWith("mysql") == runsMySql())
          .toList();
    }

    @Override
    public Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context) {
      return among(context.getRequiredTestMethod().getAnnotation(Sources.class).value()).stream()
          .map(Arguments::of);
    }
  }
}
