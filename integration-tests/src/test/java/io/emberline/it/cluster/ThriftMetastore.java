package io.emberline.it.cluster;

import io.emberline.it.harness.Jvm;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's metastore in a JVM of its own. */
public final class ThriftMetastore implements Servers.Server {
  final int port = Daemon.freePort();

  private final Daemon server;

  ThriftMetastore() throws IOException {
    Path folder = Installation.newFolder("metastore");
    Map<String, String> settings =
        Map.of(
            "javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true",
            "datanucleus.schema.autoCreateAll", "true",
            "hive.metastore.schema.verification", "false",
            "hive.metastore.warehouse.dir", folder.resolve("warehouse").toString());
    Process process = Jvm.start(folder, settings, getClass().getName(), String.valueOf(port));
    server = new Daemon(process, folder.resolve("stderr"));
    server.awaitPort(port);
  }

  /** Hive's own main method would listen on every interface. */
  public static void main(String[] port) throws Exception {
    HiveConf conf = new HiveConf();
    ThriftHiveMetastore.Iface handler =
        HiveMetaStore.newRetryingHMSHandler(
            new HiveMetaStore.HMSHandler("test", conf, false), conf);
    TServerSocket socket =
        new TServerSocket(new InetSocketAddress(Daemon.LOOPBACK, Integer.parseInt(port[0])));
    new TThreadPoolServer(
            new TThreadPoolServer.Args(socket)
                .processor(new ThriftHiveMetastore.Processor<>(handler)))
        .serve();
  }

  @Override
  public void close() {
    server.close();
  }
}
