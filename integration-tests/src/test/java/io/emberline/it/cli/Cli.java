package io.emberline.it.cli;

import io.emberline.it.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One finished run of the command line's jar, with nothing else on its class path. */
public final class Cli {
  public final int exitCode;
  final String out;
  public final String err;

  private Cli(int exitCode, String out, String err) {
    this.exitCode = exitCode;
    this.out = out;
    this.err = err;
  }

  static ProcessBuilder command(String heap, Object... args) {
    String jar = "cli/target/emberline-cli-" + System.getProperty("emberline.version") + ".jar";
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx" + heap, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-jar", Jvm.PROJECT.resolve(jar).toString()));
    List.of(args).forEach(arg -> command.add(arg.toString()));
    return new ProcessBuilder(command);
  }

  public static Cli run(Path folder, Object... args) throws IOException, InterruptedException {
    return run(folder, command("1g", args));
  }

  static Cli run(Path folder, ProcessBuilder command) throws IOException, InterruptedException {
    Path out = folder.resolve("stdout");
    Path err = folder.resolve("stderr");
    int exitCode =
        Jvm.finish(command.redirectOutput(out.toFile()).redirectError(err.toFile()).start());
    return new Cli(exitCode, Files.readString(out), Files.readString(err));
  }
}
