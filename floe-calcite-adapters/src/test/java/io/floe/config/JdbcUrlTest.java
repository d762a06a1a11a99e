package io.floe.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      jdbc:postgresql://h:5432/db?user=u&password=s3cret&ssl=true   | s3cret
      jdbc:sqlserver://h:1433;user=u;password={s;3}}cret};encrypt=x | {s;3}}cret}
      jdbc:mysql://u:s3:cret@h:3306/db                              | s3:cret
      jdbc:oracle:thin:u/s3cret@//h:1521/db                         | s3cret
      jdbc:db2://h:50000/db:user=u;password=s3cret;                 | s3cret
      jdbc:db2://h:50000/db:password=s3cret;                        | s3cret
      jdbc:snowflake://h/?token=s3cret                              | s3cret
      """)
  void aSecretIsFoundInEachDriversSpelling(String url, String secret) {
    assertThat(JdbcUrl.secretsIn(url)).containsExactly(secret);
    assertThat(new JdbcUrl(url).toString()).matches("jdbc:\\w+:\\.\\.\\.");
  }

  @Test
  void aPortIsNoSecret() {
    assertThat(JdbcUrl.secretsIn("jdbc:postgresql://h:5432/db?user=me@example.com")).isEmpty();
  }
}
