package io.floe.source;

import static io.floe.testing.ScriptedDriver.NULL;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.ScriptedDriver;
import java.nio.file.Path;
import java.sql.Types;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The generic profile on drivers that do no more than ODBC promises, or less. */
class OdbcRulesTest extends SceneTest {
  private static final String COPY = "INSERT INTO ch.events SELECT * FROM erp.orders";

  private ScriptedDriver driver() {
    return new ScriptedDriver(scene, "Progress").ordersIn(NULL);
  }

  private static ScriptedDriver orders(ScriptedDriver driver, int textType, int size) {
    List.of("*1 = 0*", "SELECT *orders*")
        .forEach(
            query ->
                driver
                    .on(query)
                    .column("id", Types.INTEGER, "integer", 10, 0)
                    .column("v", textType, "varchar", size, 0));
    return driver;
  }

  @Test
  void shortColumnsComeInBlocksThroughOneLogin() throws Exception {
    ScriptedDriver driver = orders(driver(), Types.VARCHAR, 9);
    IntStream.range(0, 5000).forEach(id -> driver.row(id, id % 7 == 0 ? NULL : "é😀" + id));
    scene.createEvents("id Int32, v Nullable(String)");
    Client floe = scene.connect(driver.connection(""));
    floe.plan(COPY);
    int fetches = driver.noted("fetch").size();
    floe.update(COPY);
    assertThat(
            scene.events("count(), countIf(v = concat('é😀', toString(id))), countIf(v IS NULL)"))
        .containsExactly("5000|4285|715");
    assertThat(driver.noted("fetch").size() - fetches).isLessThan(20);
    assertThat(driver.noted("login")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "none, false",
    "describes late, false",
    "no attributes, false",
    "no total, false",
    "short indicator, false",
    "none, true",
    "no total, true"
  })
  void everyValueArrivesWholeWhateverTheDriverLacks(String quirk, boolean narrow) throws Exception {
    ScriptedDriver driver =
        orders(narrow ? driver().narrow() : driver(), Types.LONGVARCHAR, 0)
            .row(-1, NULL)
            .row(-2, "");
    IntStream.concat(IntStream.range(2040, 2060), IntStream.range(4085, 4110))
        .forEach(id -> driver.row(id, "a".repeat(id) + "😀é" + "z".repeat(id * (id % 3))));
    scene.createEvents("id Int32, v Nullable(String)");
    scene.connect(driver.quirk(quirk).connection("")).update(COPY);
    assertThat(
            scene.events(
                "count(), countIf(v = concat(repeat('a', abs(id)), '😀é', repeat('z', abs(id) * (abs(id) % 3)))), countIf(v IS NULL), countIf(v = '')"))
        .containsExactly("47|45|1|1");
  }

  @Test
  void aValueThatOutgrowsItsDescribedSizeIsNotCut() throws Exception {
    ScriptedDriver driver = orders(driver(), Types.VARCHAR, 2);
    IntStream.range(0, 3000).forEach(id -> driver.row(id, "x".repeat(id == 2500 ? 5000 : 2)));
    scene.createEvents("id Int32, v String");
    scene.connect(driver.connection("")).update(COPY);
    assertThat(scene.events("count(), uniqExact(id), sum(length(v))"))
        .containsExactly("3000|3000|10998");
  }

  @ParameterizedTest
  @ValueSource(strings = {"01S07", "01564", "22018"})
  void aWarningThatAValueWasChangedFailsTheLoad(String state) throws Exception {
    ScriptedDriver driver =
        orders(driver(), Types.VARCHAR, 9)
            .row(1, "a")
            .line("warning", state, "cannot convert 'secret'")
            .row(2, NULL);
    scene.createEvents("id Int32, v Nullable(String)");
    assertThat(scene.connect(driver.connection("")).error(3006, COPY))
        .contains(state, "untouched")
        .doesNotContain("secret");
  }

  @Test
  void anyOtherWarningIsPassedOnOnce() throws Exception {
    ScriptedDriver driver =
        orders(driver(), Types.VARCHAR, 9)
            .row(1, "a")
            .line("warning", "01000", "the index is stale")
            .row(2, "b")
            .line("warning", "01000", "the index is stale")
            .row(3, "c");
    scene.createEvents("id Int32, v String");
    Client.Update load = scene.connect(driver.connection("")).update(COPY);
    assertThat(load.count()).isEqualTo(3);
    assertThat(load.warnings())
        .filteredOn(warning -> warning.startsWith("FLOE-9019"))
        .singleElement()
        .asString()
        .contains("erp", "the index is stale");
  }

  @Test
  void aProcedureIsReadPastItsCountsAndItsLastErrorIsSeen() throws Exception {
    ScriptedDriver driver =
        driver()
            .on("EXEC fine")
            .answers("a")
            .line("result")
            .on("EXEC broken")
            .answers("a")
            .line("result")
            .line("error", "42000", "no such table");
    scene.createEvents("c String");
    Client floe = scene.connect(driver.connection(""));
    String load = "INSERT INTO ch.events SELECT * FROM TABLE(floe.native_query('erp', 'EXEC %s'))";
    assertThat(floe.error(3006, load.formatted("broken"))).contains("no such table", "untouched");
    assertThat(floe.update(load.formatted("fine")).count()).isOne();
    assertThat(driver.noted("execute")).containsExactly("EXEC broken", "EXEC fine");
  }

  @Test
  void aUserWhoMayReadOnlySomeColumnsReadsThose() throws Exception {
    ScriptedDriver driver =
        driver()
            .on("SELECT [*] FROM*")
            .line("error", "42501", "permission denied")
            .on("columns")
            .answers(NULL, NULL, "orders", "id", 4, "integer", 10, 4, 0)
            .row(NULL, NULL, "orders", "card", 12, "varchar", 16, 16, NULL)
            .on("SELECT t.\"id\" FROM*")
            .column("id", Types.INTEGER, "integer", 10, 0)
            .row(7);
    assertThat(scene.connect(driver.connection("")).row("SELECT id FROM erp.orders"))
        .isEqualTo("7");
  }

  @Test
  void aTimestampFilterGoesAsAnEscapeAndIsCheckedAgain() throws Exception {
    ScriptedDriver driver =
        driver()
            .on("SELECT *orders*")
            .column("at", Types.TIMESTAMP, "timestamp", 26, 6)
            .row("2024-03-04 10:11:12.4")
            .row("2024-03-04 10:11:12.6");
    assertThat(
            scene
                .connect(driver.connection(""))
                .row("SELECT * FROM erp.orders WHERE \"at\" > TIMESTAMP '2024-03-04 10:11:12.5'"))
        .isEqualTo("2024-03-04 10:11:12.6");
    assertThat(driver.noted("execute"))
        .last()
        .asString()
        .contains("t.\"at\" >= {ts '2024-03-03 07:11:12'}");
  }

  @Test
  void aLoginThatHangsEndsAtItsTimeout() throws Exception {
    assertThat(
            scene
                .connect(
                    driver()
                        .on("login")
                        .line("hang")
                        .connection("connect_timeout: 200ms, isolation: process"))
                .error(3003, COPY.replaceFirst(".*SELECT", "SELECT")))
        .contains("erp", "connect_timeout");
  }

  @Test
  void aDriverThatCannotBeLoadedGivesTheLoadersReason() throws Exception {
    Path library = scene.folder().resolve("libbroken.so");
    ScriptedDriver.compile(
        "void absent_symbol(void); void f(void) { absent_symbol(); }", library, "-Wl,-z,now");
    for (String isolation : List.of("none", "process")) {
      assertThat(
              scene
                  .connect(
                      "  erp: { odbc: { connection_string: 'Driver=%s', isolation: %s } }\n"
                          .formatted(library, isolation))
                  .error(3002, "SELECT * FROM erp.orders"))
          .contains("undefined symbol: absent_symbol");
    }
  }

  @Test
  void aDriverWhoseWideTextIsUtf32IsAskedAgainInNarrowText() throws Exception {
    ScriptedDriver driver = driver().on("login").line("error", "08001", "[");
    assertThat(scene.connect(driver.connection("")).error(3003, "SELECT * FROM erp.orders"))
        .contains("not UTF-16");
    assertThat(driver.noted("login")).hasSize(2);
  }
}
