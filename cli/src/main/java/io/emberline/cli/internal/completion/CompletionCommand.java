package io.emberline.cli.internal.completion;

import io.emberline.cli.internal.text.Terminal;
import io.emberline.facets.internal.text.Line;
import java.util.stream.Collectors;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The {@code completion} command. */
@Command(
    name = "completion",
    description = "Prints a script that makes bash and zsh complete commands and options.",
    footer = "%nExample, for ~/.bashrc or ~/.zshrc:%n  source <(emberline completion)")
public final class CompletionCommand implements Runnable {
  private final Terminal terminal;

  @Spec private CommandSpec command = CommandSpec.create();

  public CompletionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    String script = AutoComplete.bash(command.root().name(), command.root().commandLine());
    terminal.print(script.replace('\t', ' ').lines().map(Line::of).collect(Collectors.toList()));
  }
}
