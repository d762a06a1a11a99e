package io.floe.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Logs a run for people: as one live line on a terminal, and else as timestamped lines. */
public final class TextLog implements RunLog {
  private static final String ERASE_LINE = "\r\033[K";

  /** A line that wrapped could not be erased, so the terminal cuts it at whatever its width is. */
  private static final String UNWRAPPED = "\033[?7l%s\033[?7h";

  private final PrintStream out;
  private final Terminal terminal;
  private final String runId;
  private final ProgressThrottle pace = new ProgressThrottle();
  private boolean lineIsLive;

  public TextLog(PrintStream out, Terminal terminal, String runId, boolean quiet) {
    this.out = quiet ? new PrintStream(OutputStream.nullOutputStream(), false, UTF_8) : out;
    this.terminal = terminal;
    this.runId = runId;
  }

  @Override
  public void started() {
    line("Run " + runId + " started");
  }

  @Override
  public void progress(Progress progress) {
    if (terminal != Terminal.NONE) {
      String help = progress.cancelling() ? " (Ctrl-C ends it at once)" : "";
      out.print(ERASE_LINE + UNWRAPPED.formatted(progress.text() + help));
      out.flush();
      lineIsLive = true;
    } else if (pace.admits(progress)) {
      line(progress.text());
    }
  }

  @Override
  public void endProgress() {
    if (lineIsLive) {
      out.print(ERASE_LINE);
      out.flush();
      lineIsLive = false;
    }
  }

  @Override
  public void warning(Notice warning) {
    System.err.println(warning.asWarning());
  }

  @Override
  public void finished(RunResult result) {
    out.print(new Summary(runId, result, terminal).text());
    line("Run " + runId + " finished: " + result.status());
  }

  private void line(String text) {
    out.println(
        terminal == Terminal.NONE
            ? Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + text
            : text);
  }
}
