package io.emberline.agent.internal.stores.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MongoAddressTest {
  private final MongoAddress address = new MongoAddress();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mongodb://db1/shop.orders | mongodb://db1/shop",
        "mongodb://job:s%40cret@db1:1,db2:2/shop.orders?w=1 | mongodb://db1:1,db2:2/shop",
        "mongodb+srv://job:secret@a.example.net/shop.orders | mongodb+srv://a.example.net/shop",
        "mongodb://job:un/es@caped@[::1]:27017/shop.orders | mongodb://[::1]:27017/shop",
        "mongodb://job:123/x@db1/shop.orders | mongodb://db1/shop",
        "mongodb://db1/shop.orders?appName=me@home | mongodb://db1/shop"
      })
  void namespaceHasOnlyServersAndDatabase(String uri, String namespace) {
    address.apply(Map.of("connection.uri", uri)::get);

    assertThat(address.namespace()).isEqualTo(namespace);
    assertThat(address.collections()).containsExactly("orders");
  }

  @Test
  void laterOptionsWin() {
    address.apply(Map.of("connection.uri", "mongodb://db1/old.orders", "database", "shop")::get);
    address.apply(Map.of("collection", "a,b\\,c")::get);

    assertThat(address.namespace()).isEqualTo("mongodb://db1/shop");
    assertThat(address.collections()).containsExactly("a", "b,c");
  }

  @Test
  void unreadableAddressNamesNothing() {
    address.apply(Map.of("connection.uri", "job:secret@db1", "database", "shop")::get);

    assertThat(address.namespace()).isNull();
  }
}
