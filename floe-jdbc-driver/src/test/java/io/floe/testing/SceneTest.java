package io.floe.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/** Gives each test a scene, and checks that it left no thread of the driver behind. */
@Tag(Servers.TAG)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class SceneTest {
  public Scene scene;

  @BeforeEach
  void openScene() throws IOException {
    scene = new Scene();
  }

  @AfterEach
  void closeScene() throws Exception {
    scene.close();
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .doesNotContain("floe-fetch", "floe-gate");
  }

  /** Waits for something that another thread or a server does. */
  public static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(20);
    }
  }
}
