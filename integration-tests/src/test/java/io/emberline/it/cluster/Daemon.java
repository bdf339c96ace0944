package io.emberline.it.cluster;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** A server in a process of its own. */
final class Daemon implements AutoCloseable {
  static final String LOOPBACK = "127.0.0.1";
  static final Duration PATIENCE = Duration.ofMinutes(5);

  /** Below the ports that the system hands out, so none is taken before its server starts. */
  private static final AtomicInteger NEXT_PORT = new AtomicInteger(21_000);

  private final Process process;
  private final Path log;

  Daemon(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  static Daemon start(ProcessBuilder command, Path log) throws IOException {
    command.directory(log.getParent().toFile()).redirectErrorStream(true);
    return new Daemon(command.redirectOutput(log.toFile()).start(), log);
  }

  static int freePort() {
    for (int tries = 0; ; tries++) {
      try (ServerSocket probe =
          new ServerSocket(NEXT_PORT.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (IOException taken) {
        if (tries > 1000) {
          throw new UncheckedIOException(taken);
        }
      }
    }
  }

  void awaitPort(int port) {
    awaitReady(
        () -> {
          try (Socket probe = new Socket()) {
            probe.connect(new InetSocketAddress(LOOPBACK, port));
            return true;
          }
        });
  }

  void awaitReady(Callable<Boolean> isReady) {
    await("the server that logs to " + log)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(250))
        .failFast("a server has died; see " + log, () -> !process.isAlive())
        .ignoreExceptions()
        .until(isReady);
  }

  int awaitExit() {
    await("the exit of the process that logs to " + log)
        .atMost(PATIENCE)
        .until(() -> !process.isAlive());
    return process.exitValue();
  }

  /** Sends SIGTERM. */
  void terminate() {
    process.destroy();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
