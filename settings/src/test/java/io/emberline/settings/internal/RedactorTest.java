package io.emberline.settings.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://db/shop?user=etl&password=hunter2&ssl=true",
        "jdbc:sqlserver://db;PWD={hunter2;hunter2};user=etl",
        "jdbc:oracle:thin:etl/hunter2@db:1521:shop",
        "https://etl:hunter2@host/path",
        "https://etl:hunter2@hunter2@host/path",
        "https://account/box?sv=2020&sig=hunter2",
        "OPTIONS (user 'etl', password 'it''s hunter2')",
        "OPTIONS ('fs.s3a.secret.key' = \"hunter2\")",
        "OPTIONS (`sfPassword` 'a\\'hunter2')",
        "{\"client_secret\": \"hunter2\"}",
        "Map(user -> etl, password -> hunter2)",
        "Authorization: Bearer hunter2hunter2",
        "login failed, password: hunter2",
        "PlainLoginModule required username=\"etl\" password=\"hunter2\";",
        "spark.conf.set(\"fs.azure.account.key.shop\", \"hunter2\")",
        "df.write.option('password', 'hunter2...",
        "password = \"hunter2...",
        "CREATE USER etl IDENTIFIED BY 'hunter2'",
        "SELECT aes_encrypt(concat(a, b), 'hunter2') FROM t"
      })
  void masksCredentials(String text) {
    assertThat(Redactor.PATTERNS.mask(text)).doesNotContain("hunter2").contains(Redactor.MASK);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT password, token FROM users WHERE id = 3",
        "abfss://box@account.dfs.core.windows.net/orders",
        "hdfs://namenode:8020/mail/ann@example.com"
      })
  void leavesOtherTextAlone(String text) {
    assertThat(Redactor.PATTERNS.mask(text)).isEqualTo(text);
  }

  @Test
  void masksKnownValuesWhereverTheyStand() {
    Redactor redactor = Redactor.PATTERNS.knowing(List.of("hunter2", "hunter2-long", "a", "true"));

    assertThat(redactor.mask("a true hunter2-long, hunter2")).isEqualTo("a true ***, ***");
  }

  @Test
  void longTextDoesNotOverflowTheStack() {
    String text = "password '" + "x\\'".repeat(200_000) + "'";

    assertThat(Redactor.PATTERNS.mask(text)).isEqualTo("password '***'");
  }
}
