package io.emberline.settings.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
        "load with password = hunter2, then stop",
        "run.sh --password hunter2 --verbose",
        "run.sh --api-key=hunter2",
        "token: hunter2",
        "Command '['psql', '--user', 'etl', '--password', 'hunter2']' returned 1",
        "curl -s -u etl:hunter2 https://host",
        "s3a://AKIA:hunter2/K7M/hunter2@bucket/x",
        "403 for url: https://host/api?code=hunter2hunter2hunter2",
        "POST https://hooks.slack.com/services/T0/B0/hunter2",
        "parquet.encryption.key.list=keyA:hunter2",
        "Authorization: Token hunter2",
        "Authorization: Negotiate hunter2",
        "{'Authorization': 'Basic hunter2'}",
        "Cookie: a=b; session=hunter2",
        "GET https://host/find?q=1&key=hunter2 failed",
        "{\\\"dbPass\\\":\\\"hunter2\\\"}",
        "[client_key=hunter2, path=/a]",
        "password=a,hunter2",
        "'Project ['aes_encrypt('ssn, hunter2-key) AS x#1, 'n]",
        "staticinvoke(class Utils, BinaryType, aesEncrypt, cast(ssn#1 as binary), cast(hunter2 as binary), GCM, DEFAULT)",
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
        "SecretManager$InvalidToken: it has expired",
        "Access denied (using password: YES)",
        "Cannot parse (current token: VALUE_STRING)",
        "token = get_token(user)",
        "https://host/list?code=404",
        "hdfs://namenode:8020/mail/ann@example.com"
      })
  void leavesOtherTextAlone(String text) {
    assertThat(Redactor.PATTERNS.mask(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT aes_encrypt(upper(trim(ssn)), 'hunter2') FROM t",
        "SELECT AES_ENCRYPT (concat(a, ',)'), /* it's, the key */ unbase64(\"hunter2\"))",
        "SELECT try_aes_decrypt(aes_encrypt(a, X'hunter2'), concat('hunter2', 'hunter2'))",
        "SELECT aes_encrypt(a, k, 'CBC', 'PKCS', unhex('hunter2'))",
        "SELECT `aes_encrypt(ssn, hunter2-key, GCM, DEFAULT, , )` FROM t",
        "CREATE TABLE t USING x OPTIONS (encryption_key 'hunter2', pass = 'hunter2', pw hunter2)",
        "CREATE TABLE t USING x OPTIONS (`fs.s3a.server-side-encryption.key` 'hunter2')",
        "CREATE TABLE t USING x TBLPROPERTIES ('client_key' = 'hunter2', 'vendor.key'='Zq7hunter2x9Lm')",
        "CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:x://db?password=hunter2')",
        "SELECT f(map('a', 'b', 'password', 'hunter2')) -- token: hunter2",
        "SELECT * FROM users WHERE u.password = 'it''s hunter2'",
        "CREATE USER etl IDENTIFIED BY 'hunter2'"
      })
  void masksCredentialsInSql(String sql) {
    assertThat(Redactor.PATTERNS.maskSql(sql)).doesNotContain("hunter2").contains(Redactor.MASK);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM orders a JOIN b ON a.token=b.token AND a.password = b.password",
        "SELECT * FROM t WHERE client_key = 'c1' AND pass = 'Y' AND token_type = 'bearer'",
        "SELECT * FROM t WHERE has_password = 'N' AND secret_level = 'x' AND a = 'bearer instrument'",
        "SELECT * FROM t WHERE kind IN ('password', 'email') AND key = 'k' AND url LIKE '%&key=%'",
        "SELECT aes_encrypt(concat(a, 'x'), key_column, 'GCM', 'DEFAULT') FROM t WHERE b = 'y'",
        "CREATE TABLE orders OPTIONS (primary_key 'order_id_2024', path '/orders/token=a1/x')"
      })
  void leavesHarmlessSqlAlone(String sql) {
    assertThat(Redactor.PATTERNS.knowing(List.of("orders")).maskSql(sql)).isEqualTo(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "aes_encrypt(ssn, abcdefghijklmnop, GCM, DEFAULT, , )|aes_encrypt(ssn, ***, GCM, DEFAULT, , )",
        "aes_decrypt(f(a, b), a,'b)(c)), ECB, PKCS, )|aes_decrypt(f(a, b), ***, ECB, PKCS, )",
        "hex(aes_encrypt(a, X'0F', CBC, PKCS, X'1F', ))|hex(aes_encrypt(a, ***, CBC, PKCS, ***, ))",
        "aes_encrypt(trim(a, (), k-e-y, GCM, NONE, , )|aes_encrypt(***, GCM, NONE, , )",
        "sort by aes_encrypt(ssn, first-ke...|sort by aes_encrypt(ssn, ***",
        "aes_encrypt(ssn, key_column, GCM, DEFAULT, , )|aes_encrypt(ssn, key_column, GCM, DEFAULT, , )"
      })
  void masksTheKeyInTheNameOfAColumn(String name, String masked) {
    assertThat(Redactor.PATTERNS.maskName(name)).isEqualTo(masked);
  }

  @Test
  void aCommonplacePasswordGarblesNoNameOrPath() {
    Redactor redactor = Redactor.PATTERNS.knowing(List.of("spark", "2024", "sales2024"));

    assertThat(redactor.maskName("/spark/sales2024/2024")).isEqualTo("/spark/sales2024/2024");
    assertThat(
            redactor.mask(
                "spark refused at org.apache.spark.Job in /spark/x for sparkle: sales2024."))
        .isEqualTo("*** refused at org.apache.spark.Job in /spark/x for sparkle: ***.");
  }

  @Test
  void masksWhatIsLeftOfASecretThatSparkHasCut() {
    assertThat(
            Redactor.PATTERNS
                .knowing(List.of("first-key-123456"))
                .mask("...ey-123456'), 'first-k..."))
        .isEqualTo("...***'), '***...");
  }

  @Test
  void learnsOnlyFromSettingsThatHoldCredentials() {
    assertThat(
            Redactor.secretsOf(
                Map.of(
                    "fs.s3a.aws.credentials.provider", "org.example.Provider2",
                    "spark.sql.catalog.token_db.warehouse", "s3://bucket1/x",
                    "spark.app.secretName", "shop-db-1",
                    "spark.app.s3Key", "raw/orders/dt=2024-03-01",
                    "spark.app.secret_region", "eu-central-1",
                    "spark.kubernetes.container.image.pullSecrets", "analytics-platform",
                    "partitionKey", "customer_id_2024",
                    "query", "select * from a join b on a.token=b.token",
                    "path", "/data/token=0xabcdef123456/day=1",
                    "spark.master", "spark://host:7077")))
        .isEmpty();
    assertThat(
            Redactor.secretsOf(
                Map.of(
                    "sf.dbPass",
                    "one1",
                    "db.password.prod",
                    "two2",
                    "sse.customer.key",
                    "three3",
                    "uri",
                    "mongodb://u:fo%40ur@host/db")))
        .contains("one1", "two2", "three3", "fo@ur");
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
