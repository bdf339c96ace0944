package io.emberline.agent.internal.stores.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.agent.spi.ResolvedDataset;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnowflakeNamesTest {
  @ParameterizedTest
  @CsvSource({
    "org-acct.snowflakecomputing.com, T, snowflake://org-acct, SHOP.public.T",
    "https://xy1.eu-west-1.snowflakecomputing.com:443, S.T, snowflake://xy1.eu-west-1.aws, SHOP.S.T",
    "org-acct.snowflakecomputing.com, '\"a.b\"', snowflake://org-acct, SHOP.public.a.b",
    "org-acct.snowflakecomputing.com, D.S.T, snowflake://org-acct, D.S.T"
  })
  void completesANameFromTheConnection(String url, String table, String namespace, String name) {
    SnowflakeNames names = new SnowflakeNames(Map.of("sfURL", url, "sfDatabase", "SHOP"));

    assertThat(names.of(table)).isEqualTo(ResolvedDataset.of(namespace, name));
  }
}
