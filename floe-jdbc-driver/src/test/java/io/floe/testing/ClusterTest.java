package io.floe.testing;

import io.floe.sandbox.EmbeddedClickHouse;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/**
 * Gives each test a scene whose database is on two embedded servers. The connection ch leads to the
 * first.
 */
@Tag(Servers.TAG)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class ClusterTest {
  public Scene scene;
  public Nodes nodes;

  @BeforeEach
  void openScene() throws IOException {
    List<EmbeddedClickHouse> servers = Servers.cluster();
    scene = new Scene(servers.get(0).endpoint(), Servers.postgres());
    nodes = Nodes.of(scene, servers);
  }

  @AfterEach
  void closeScene() throws Exception {
    scene.close();
    // A restart takes longer with each table.
    Servers.cluster();
    nodes.everywhere("DROP DATABASE $db SYNC");
  }
}
