package io.emberline.it.lakes;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.ObjectMapper;

/** Serves the tables of the namespace {@code db} on loopback, through Iceberg's own handlers. */
final class RestCatalogServer implements AutoCloseable {
  private final HadoopCatalog catalog;
  private final HttpServer server;
  private final ObjectMapper json;

  RestCatalogServer(String warehouse) throws Exception {
    Method mapper =
        Class.forName("org.apache.iceberg.rest.RESTObjectMapper").getDeclaredMethod("mapper");
    mapper.setAccessible(true);
    json = (ObjectMapper) mapper.invoke(null);
    catalog = new HadoopCatalog(new Configuration(), warehouse);
    catalog.createNamespace(Namespace.of("db"));
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  String uri() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void serve(HttpExchange request) throws IOException {
    int status = 200;
    Object answer;
    try {
      answer = answer(request);
    } catch (NoSuchTableException e) {
      status = 404;
      answer =
          Map.of(
              "error",
              Map.of("message", "no such table", "type", "NoSuchTableException", "code", 404));
    }
    byte[] body = json.writeValueAsBytes(answer);
    boolean isHead = request.getRequestMethod().equals("HEAD");
    request.sendResponseHeaders(status, isHead ? -1 : body.length);
    request.getResponseBody().write(body, 0, isHead ? 0 : body.length);
    request.close();
  }

  private Object answer(HttpExchange request) throws IOException {
    String path = request.getRequestURI().getPath();
    if (path.endsWith("/config") || path.endsWith("/metrics")) {
      return Map.of("defaults", Map.of(), "overrides", Map.of());
    }
    if (path.endsWith("/tables")) {
      CreateTableRequest create =
          json.readValue(request.getRequestBody(), CreateTableRequest.class);
      return CatalogHandlers.stageTableCreate(catalog, Namespace.of("db"), create);
    }
    TableIdentifier table = TableIdentifier.of("db", path.substring(path.lastIndexOf('/') + 1));
    return request.getRequestMethod().equals("POST")
        ? CatalogHandlers.updateTable(
            catalog, table, json.readValue(request.getRequestBody(), UpdateTableRequest.class))
        : LoadTableResponse.builder()
            .withTableMetadata(((BaseTable) catalog.loadTable(table)).operations().current())
            .build();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
