package io.emberline.cli.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes what tools put in the middle of a line: colour codes and repeated timestamps. */
final class Decorations implements Lines {
  private static final Pattern COLOR = Pattern.compile("\\e\\[[0-9;:?]*+[A-Za-z]");
  private static final Pattern DOCKER_TIME =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{9}Z ");
  private static final int DOCKER_PIECE_BYTES = 16 * 1024;

  /** A character cut in two at the edge of a piece changes the piece's length a little. */
  private static final int SLACK_BYTES = 16;

  private final Lines next;

  Decorations(Lines next) {
    this.next = next;
  }

  @Override
  public void line(long number, String raw) {
    String text = withoutInnerTimes(raw);
    next.line(number, text.indexOf('\033') < 0 ? text : COLOR.matcher(text).replaceAll(""));
  }

  @Override
  public void end() {
    next.end();
  }

  /** {@code docker logs -t} stamps each 16 KiB piece of a long line, not only the first. */
  private static String withoutInnerTimes(String text) {
    int brace = text.indexOf('{');
    Matcher time = DOCKER_TIME.matcher(text);
    if (brace < 0 || !time.region(0, brace).find()) {
      return text;
    }
    String first = time.group();
    int pieceStart = time.end();
    StringBuilder joined = new StringBuilder().append(text, 0, pieceStart);
    int scanned = pieceStart;
    int bytes = 0;
    time.region(pieceStart, text.length());
    while (time.find()) {
      bytes += text.substring(scanned, time.start()).getBytes(UTF_8).length;
      scanned = time.start();
      if (time.group().equals(first) || Math.abs(bytes - DOCKER_PIECE_BYTES) <= SLACK_BYTES) {
        joined.append(text, pieceStart, time.start());
        pieceStart = time.end();
        scanned = pieceStart;
        bytes = 0;
      }
    }
    return joined.append(text, pieceStart, text.length()).toString();
  }
}
