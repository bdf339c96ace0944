package io.emberline.transports.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.GZIPInputStream;

/** A lineage backend on loopback, whose answers a test scripts. */
public final class Collector implements AutoCloseable {
  /** Decides on a request's status. */
  public interface Script {
    int answer(Request request) throws InterruptedException;
  }

  /** One request, and the body of its answer. */
  public static final class Request {
    public final HttpExchange exchange;
    public final String body;
    public String reply = "";

    Request(HttpExchange exchange) throws IOException {
      this.exchange = exchange;
      InputStream in = exchange.getRequestBody();
      boolean packed = "gzip".equals(header("Content-Encoding"));
      this.body = new String((packed ? new GZIPInputStream(in) : in).readAllBytes(), UTF_8);
    }

    public String header(String name) {
      return exchange.getRequestHeaders().getFirst(name);
    }

    public String target() {
      return exchange.getRequestURI().toString();
    }
  }

  public final List<Request> requests = new CopyOnWriteArrayList<>();
  public final List<String> accepted = new CopyOnWriteArrayList<>();
  public volatile Script script = request -> 201;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  public Collector() throws IOException {
    this(HttpServer.create(), 0);
  }

  public Collector(HttpServer server, int port) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress("127.0.0.1", port), 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public String url() {
    return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:" + port();
  }

  /** Returns the settings, below {@code transport}, that lead here. */
  public List<String> transport(String... more) {
    List<String> lines = new ArrayList<>(List.of("type=http", "url=" + url()));
    lines.addAll(List.of(more));
    return lines;
  }

  private void handle(HttpExchange exchange) throws IOException {
    try {
      Request request = new Request(exchange);
      requests.add(request);
      int status = script.answer(request);
      if (status < 300) {
        accepted.add(request.body);
      }
      byte[] reply = request.reply.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, reply.length == 0 ? -1 : reply.length);
      if (reply.length > 0) {
        exchange.getResponseBody().write(reply);
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    } finally {
      exchange.close();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
