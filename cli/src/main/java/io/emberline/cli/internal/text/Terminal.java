package io.emberline.cli.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.facets.internal.text.Line;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The command's surroundings: results go to standard output and remarks to standard error. */
public final class Terminal {
  /** Standard output takes no more. */
  public static final class OutputFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    OutputFailed(IOException cause) {
      super(cause.getMessage(), cause);
    }

    /** Java tells a closed pipe from a full disk only by the system's message. */
    public boolean readerHasLeft() {
      return String.valueOf(getMessage()).toLowerCase(Locale.ROOT).contains("pipe");
    }
  }

  private final InputStream in;
  private final OutputStream out;
  private final PrintStream err;
  private final Map<String, String> environment;
  private boolean color;

  /** Colour starts on if the output is interactive and the environment does not forbid it. */
  public Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      boolean interactive) {
    this.in = in;
    this.out = out;
    this.err = new PrintStream(err, true, UTF_8);
    this.environment = environment;
    this.color =
        interactive
            && environment.getOrDefault("NO_COLOR", "").isEmpty()
            && !"dumb".equals(environment.get("TERM"));
  }

  public InputStream input() {
    return in;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public boolean color() {
    return color;
  }

  public void setColor(boolean color) {
    this.color = color;
  }

  /** Prints the lines in one write, so that they show at once and together. */
  public void print(List<Line> lines) {
    StringBuilder text = new StringBuilder();
    for (Line line : lines) {
      text.append((color ? line.painted() : line.plain()).stripTrailing()).append('\n');
    }
    write(text.toString());
  }

  /** Control characters are escaped as JSON escapes them, so the values stay the same. */
  public void printJson(String json) {
    write(Line.escapeControls(json).concat("\n"));
  }

  private void write(String text) {
    try {
      out.write(text.getBytes(UTF_8));
      out.flush();
    } catch (IOException e) {
      throw new OutputFailed(e);
    }
  }

  public void print(Line line) {
    print(List.of(line));
  }

  /** For a command whose exit code must hold even if nobody reads its output to the end. */
  public void printVerdict(List<Line> lines) {
    try {
      print(lines);
    } catch (OutputFailed e) {
      if (!e.readerHasLeft()) {
        throw e;
      }
    }
  }

  /** Prints a command on a line of its own, below a remark. */
  public void suggest(String command) {
    err.println(Line.of("  " + command).plain());
  }

  public void remark(String message) {
    err.println(Line.of("emberline: " + message).plain());
  }
}
