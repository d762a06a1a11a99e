package io.floe.clickhouse.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What follows from an engine's name, also for the engines that no test can run. */
class TableEngineTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      MergeTree                          | SINGLE      | true  | true
      ReplacingMergeTree                 | SINGLE      | true  | true
      VersionedCollapsingMergeTree       | SINGLE      | false | true
      ReplicatedMergeTree                | REPLICATED  | true  | true
      ReplicatedSummingMergeTree         | REPLICATED  | false | true
      SharedReplacingMergeTree           | SHARED      | true  | true
      Distributed                        | DISTRIBUTED | false | false
      Buffer                             | OTHER       | false | false
      Memory                             | OTHER       | false | true
      """)
  void knowsItsTopologyAndWhatItCanTake(
      String name, Topology.Kind kind, boolean keepsValues, boolean truncatable) {
    TableEngine engine = new TableEngine(name, name, "");

    assertThat(engine.topology()).isEqualTo(kind);
    assertThat(engine.keepsValues()).isEqualTo(keepsValues);
    assertThat(engine.isTruncatable()).isEqualTo(truncatable);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      ReplacingMergeTree ORDER BY id                                    |
      ReplacingMergeTree(ver, deleted) ORDER BY id                      | ver
      ReplicatedReplacingMergeTree('/t/{shard}', '{replica}') ORDER BY a |
      SharedReplacingMergeTree('/t/{uuid}', '{replica}', `at time`)     | at time
      """)
  void findsTheVersionColumn(String clause, String column) {
    assertThat(engine(clause).versionColumn()).isEqualTo(Optional.ofNullable(column));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      MergeTree ORDER BY id | MergeTree() ORDER BY id | {}
      ReplicatedMergeTree('/t/(a, b)', '{replica}') ORDER BY (a, SETTINGS) SETTINGS x = 'a, b = c', y = 1 | MergeTree() ORDER BY (a, SETTINGS) | {x='a, b = c', y=1}
      SharedSummingMergeTree('/t', 'r', (a, b)) ORDER BY k TTL d + toIntervalDay(1) | SummingMergeTree((a, b)) ORDER BY k TTL d + toIntervalDay(1) | {}
      GraphiteMergeTree('rollup') ORDER BY p SETTINGS disk = disk(type = local) | GraphiteMergeTree('rollup') ORDER BY p | {disk=disk(type = local)}
      ReplicatedGraphiteMergeTree('/t', 'r', 'rollup') ORDER BY p | GraphiteMergeTree('rollup') ORDER BY p | {}
      """)
  void spellsItselfOutForOneServer(String clause, String unreplicated, String settings) {
    assertThat(engine(clause).unreplicatedClause().strip()).isEqualTo(unreplicated);
    assertThat(engine(clause).settings()).hasToString(settings);
  }

  private static TableEngine engine(String clause) {
    return new TableEngine(clause.replaceFirst("\\W.*", ""), clause, "");
  }
}
