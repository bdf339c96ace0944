package io.emberline.cli.internal.exit;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a command cannot do its work, in words for the user. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private @Nullable String suggestion;

  public Failure(String message) {
    super(message);
  }

  /** For example {@code cannot read app.log: permission denied}. */
  public Failure(String attempt, IOException cause) {
    super(attempt + ": " + reason(cause), cause);
  }

  /** Adds a command that the user can copy. */
  public Failure suggesting(String command) {
    suggestion = command;
    return this;
  }

  public Optional<String> suggestion() {
    return Optional.ofNullable(suggestion);
  }

  private static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    String reason =
        e instanceof FileSystemException ? ((FileSystemException) e).getReason() : e.getMessage();
    return reason == null ? e.toString() : reason;
  }
}
