package io.emberline.it.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.emberline.it.harness.Runs;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An OpenLineage endpoint that keeps what it is sent, and can be down. */
final class Backend implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final List<JsonNode> events = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  volatile boolean isDown;

  Backend() throws IOException {
    server = HttpServer.create(new InetSocketAddress(Daemon.LOOPBACK, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          JsonNode event = JSON.readTree(exchange.getRequestBody());
          boolean refuses = isDown;
          if (!refuses) {
            events.add(event);
          }
          exchange.sendResponseHeaders(refuses ? 503 : 200, -1);
          exchange.close();
        });
    server.start();
  }

  String url() {
    return "http://" + Daemon.LOOPBACK + ":" + server.getAddress().getPort();
  }

  Runs runs() {
    return new Runs(List.copyOf(events));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
