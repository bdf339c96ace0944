package io.emberline.cli.internal.input;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Restores the lines that a program wrote from the pieces that a container runtime stored. */
final class ContainerLines implements Lines {
  /** Kubernetes' files: time, stream, then P for a piece or F for a line's last piece. */
  private static final Pattern CRI =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\S{8,32} (stdout|stderr) ([PF])(?: |$)");

  private static final class Unfinished {
    final long firstLine;
    final StringBuilder text = new StringBuilder();
    boolean tooLong;

    Unfinished(long firstLine) {
      this.firstLine = firstLine;
    }
  }

  private final Map<String, Unfinished> byStream = new LinkedHashMap<>();
  private final Lines next;
  private final InputProblems problems;

  ContainerLines(Lines next, InputProblems problems) {
    this.next = next;
    this.problems = problems;
  }

  @Override
  public void line(long number, String text) {
    Matcher cri = CRI.matcher(text);
    if (cri.lookingAt()) {
      piece(number, cri.group(1), text.substring(cri.end()), cri.group(2).equals("F"));
    } else if (!takeDockerRecord(number, text)) {
      next.line(number, text);
    }
  }

  @Override
  public void end() {
    byStream.values().forEach(this::pass);
    byStream.clear();
    next.end();
  }

  private boolean takeDockerRecord(long number, String text) {
    if (!text.contains("\"log\"") || !text.stripLeading().startsWith("{")) {
      return false;
    }
    JsonNode record;
    try {
      record = EventJson.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      return false;
    }
    String stream = record.path("stream").asText();
    if (!record.path("log").isTextual() || !(stream.equals("stdout") || stream.equals("stderr"))) {
      return false;
    }
    String piece = record.path("log").asText();
    boolean last = piece.endsWith("\n");
    piece(number, stream, last ? piece.stripTrailing() : piece, last);
    return true;
  }

  private void piece(long number, String stream, String piece, boolean last) {
    Unfinished line = byStream.computeIfAbsent(stream, key -> new Unfinished(number));
    line.tooLong |= line.text.length() + piece.length() > LineLimit.CHARS;
    if (!line.tooLong) {
      line.text.append(piece);
    }
    if (last) {
      byStream.remove(stream);
      pass(line);
    }
  }

  private void pass(Unfinished line) {
    if (line.tooLong) {
      problems.longLine(line.firstLine);
    } else {
      next.line(line.firstLine, line.text.toString());
    }
  }
}
