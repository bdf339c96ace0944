package io.emberline.it.cluster;

import static io.emberline.it.cluster.Daemon.LOOPBACK;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.io.IOException;
import java.nio.file.Path;
import org.bson.Document;

/** MongoDB as a replica set of one, which change streams need, with one user. */
final class MongoServer implements Servers.Server {
  static final String PASSWORD = "tulip-4-harbour";

  final String address;
  final MongoClient client;

  private final Daemon server;

  MongoServer() throws IOException {
    int port = Daemon.freePort();
    address = LOOPBACK + ":" + port;
    Path folder = Installation.newFolder("mongodb");
    ProcessBuilder command =
        new ProcessBuilder(
            Installation.program("mongodb", "mongod").toString(),
            "--dbpath=" + folder,
            "--bind_ip=" + LOOPBACK,
            "--port=" + port,
            "--nounixsocket",
            "--replSet=one",
            "--wiredTigerCacheSizeGB=0.25",
            "--setParameter=periodicNoopIntervalSecs=1");
    server = Daemon.start(command, folder.resolve("mongod.log"));
    server.awaitPort(port);
    client = MongoClients.create("mongodb://" + address + "/?directConnection=true");
    MongoDatabase admin = client.getDatabase("admin");
    admin.runCommand(
        Document.parse(
            "{replSetInitiate: {_id: 'one', members: [{_id: 0, host: '" + address + "'}]}}"));
    server.awaitReady(
        () -> admin.runCommand(new Document("hello", 1)).getBoolean("isWritablePrimary"));
    admin.runCommand(
        Document.parse("{createUser: 'job', pwd: '" + PASSWORD + "', roles: ['root']}"));
  }

  /** Returns an address with the user's password, and this database and collection, if any. */
  String uri(String path) {
    return "mongodb://job:" + PASSWORD + "@" + address + "/" + path + "?authSource=admin";
  }

  @Override
  public void close() {
    client.close();
    server.close();
  }
}
