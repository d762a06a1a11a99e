package io.floe.sql.statement;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Referenced tables are loaded first. */
class LoadOrderTest extends SceneTest {
  private static String entity(String name, String referenced) {
    return """
          - name: %1$s
            source: { sql: { query: SELECT 1 AS id } }
            sink: { accepted: { clickhouse: { connection: ch, table: %1$s, create: true } } }
            schema: { references: [%2$s] }
        """
        .formatted(
            name,
            referenced.isEmpty()
                ? ""
                : "{ name: known, columns: id, table: " + referenced + ", key: id }");
  }

  @Test
  void aChainIsFollowedThroughEntitiesAndAMirrorWhoseSourceIsThenNotNeeded() throws Exception {
    scene.sqlite("CREATE TABLE shops (id integer PRIMARY KEY); INSERT INTO shops VALUES (1)");
    String file =
        "entities:\n"
            + entity("sales", "ch.shops")
            + entity("regions", "CH." + scene.name + ".Countries")
            + entity("other", "")
            + entity("countries", "")
            + "mirrors: [{ name: erp, from: { connection: lite }, to: { connection: ch }, defaults: { schema: { references: [{ name: known, columns: id, table: ch.regions, key: id }] } } }]";
    Client floe = scene.connect(file);

    floe.rows("CALL floe.run()");

    assertThat(floe.rows("SELECT entity FROM floe.last_run"))
        .containsExactly("countries", "regions", "erp.shops", "sales", "other");
    Files.delete(scene.folder().resolve("shop.sqlite"));
    assertThat(scene.connect(file).row("CALL floe.run('sales')")).contains("success");
  }
}
