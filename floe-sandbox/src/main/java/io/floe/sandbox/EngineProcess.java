package io.floe.sandbox;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** The child JVM of {@link EmbeddedClickHouse}. */
public final class EngineProcess {
  private EngineProcess() {}

  /** Takes the path of libchdb, then the arguments of clickhouse-local. */
  public static void main(String[] arguments) {
    NativeLibrary engine = load(arguments[0]);
    String[] words = arguments.clone();
    words[0] = "clickhouse";
    Pointer result =
        engine.getFunction("chdb_query_cmdline").invokePointer(new Object[] {words.length, words});
    System.err.println(
        engine.getFunction("chdb_result_error").invokeString(new Object[] {result}, false));
    Runtime.getRuntime().halt(1);
  }

  /** For a process that is to end with its parent. */
  static NativeLibrary load(String library) {
    // A parent that is killed runs no cleanup, so the child follows it by itself.
    ProcessHandle.current().parent().ifPresent(EngineProcess::exitWith);
    NativeLibrary engine = NativeLibrary.getInstance(library);
    // The JVM needs its own signal handlers.
    engine.getFunction("chdb_set_signal_handlers_enabled").invokeVoid(new Object[] {0});
    return engine;
  }

  private static void exitWith(ProcessHandle parent) {
    var unused = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(0));
  }
}
