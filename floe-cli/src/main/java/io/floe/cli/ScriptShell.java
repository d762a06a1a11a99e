package io.floe.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import sqlline.DispatchCallback;
import sqlline.SqlLine;

/**
 * Runs one script through sqlline, with no terminal, no stack traces, and the text exactly as it
 * was saved.
 */
final class ScriptShell extends SqlLine {
  /** Without a terminal sqlline takes the width for zero, and prints empty tables. */
  static final String ANY_WIDTH = "--maxWidth=100000";

  /** Returns whether every statement succeeded. */
  boolean run(String url, Path script) throws IOException {
    setOutputStream(OutputStream.nullOutputStream());
    // Started on no input, with its prompt unseen: under its own --run, every error would get a
    // stack trace.
    begin(
        new String[] {"--silent=true", ANY_WIDTH, "--isolation=TRANSACTION_NONE"},
        InputStream.nullInputStream(),
        false);
    setOutputStream(System.out);
    DispatchCallback outcome = new DispatchCallback();
    runCommands(List.of("!connect \"" + url + "\" \"\" \"\""), outcome);
    getOpts().set("silent", "false");
    runCommands(List.of("!run \"" + script + "\""), outcome);
    return outcome.isSuccess();
  }

  /** sqlline keeps a byte order mark, and puts a blank before each line end, also in a literal. */
  @Override
  public int runCommands(List<String> commands, DispatchCallback callback) {
    return super.runCommands(
        commands.stream()
            .map(command -> command.replace(" \n", "\n").replaceFirst("^\\s*\uFEFF", ""))
            .toList(),
        callback);
  }
}
