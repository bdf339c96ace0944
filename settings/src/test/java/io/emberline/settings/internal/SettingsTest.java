package io.emberline.settings.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @RegisterExtension final Warnings warnings = new Warnings();
  @TempDir Path dir;
  private final Map<String, String> environment = new HashMap<>();

  private static Map<String, String> conf(String... lines) {
    Map<String, String> conf = new HashMap<>();
    for (String line : lines) {
      String[] pair = line.split("=", 2);
      conf.put(Settings.fullName(pair[0]), pair[1]);
    }
    return conf;
  }

  private static Settings settings(String... lines) {
    return Settings.load(conf(lines), Map.of());
  }

  private Settings load(String yaml, String... sparkConf) throws IOException {
    return load(yaml.getBytes(UTF_8), sparkConf);
  }

  private Settings load(byte[] yaml, String... sparkConf) throws IOException {
    environment.put("OPENLINEAGE_CONFIG", Files.write(dir.resolve("ol.yml"), yaml).toString());
    return Settings.load(conf(sparkConf), environment);
  }

  @Test
  void readsATagWrittenAsAPairAndWarnsOfAMisspeltKeyWithoutAType() throws IOException {
    Settings settings =
        load("job:\n  tags:\n    - team: orders\ntransport: {type: http, auth: {apiKeyy: x}}");

    assertThat(settings.list("job.tags")).containsExactly("team:orders");
    assertThat(warnings.all()).singleElement().asString().contains("apiKeyy");
  }

  @Test
  void sparkConfBeatsTheFileWhichBeatsVariablesFieldByField() throws IOException {
    environment.put("OPENLINEAGE__NAMESPACE", "variable");
    environment.put("OPENLINEAGE__PARENT_JOB_NAME", "variable");
    environment.put(
        "OPENLINEAGE__TRANSPORT",
        "{\"type\":\"http\",\"timeoutInMillis\":7,\"auth\":{\"apiKey\":\"old\"}}");
    environment.put("OPENLINEAGE__TRANSPORT__AUTH__API_KEY", "0123");

    Settings settings =
        load(
            "namespace: file\nparentJobName: file\ntransport:\n  url: http://file",
            "namespace=conf");

    assertThat(settings.text("namespace")).hasValue("conf");
    assertThat(settings.text("parentJobName")).hasValue("file");
    assertThat(settings.map("transport"))
        .isEqualTo(
            Map.of(
                "type",
                "http",
                "url",
                "http://file",
                "timeoutInMillis",
                "7",
                "auth.apiKey",
                "0123"));
    assertThat(warnings.all()).isEmpty();
  }

  @Test
  void anotherTypeReplacesTheWholeTransport() throws IOException {
    Settings settings =
        load(
            "transport: {type: http, url: 'http://a'}",
            "transport.type=file",
            "transport.location=/x");

    assertThat(settings.at("transport").names()).containsExactly("location", "type");
  }

  @Test
  void tagsOfAllSourcesMergeByKey() throws IOException {
    Settings settings =
        load(
            "job:\n  tags:\n  - {key: 'a:b', value: c, source: YAML}\n  - team:old\n  - {key: pii}",
            "job.tags=team:new; x\\;y");

    assertThat(settings.list("job.tags"))
        .containsExactly("a\\:b:c:YAML", "team:new", "pii:true", "x\\;y");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsAFileFromWindowsInOddLetterCase(String encoding) throws IOException {
    String yaml =
        "\uFEFF---\r\nNameSpace: ' café '\r\nTransport:\r\n  TYPE: File\r\n  Location: 007\r\n";

    Settings settings = load(yaml.getBytes(Charset.forName(encoding)));

    assertThat(settings.text("namespace")).hasValue("café");
    assertThat(settings.text("transport.location")).hasValue("007");
    assertThat(warnings.all()).isEmpty();
  }

  @Test
  void readsAnchorsAndAListOfMembers() throws IOException {
    Settings settings =
        load(
            "transport:\n  type: composite\n  transports:\n  - &a {type: http, url: 'http://a'}\n"
                + "  - {<<: *a, name: second, url: 'http://b'}");

    assertThat(settings.at("transport.transports").names()).containsExactly("0", "second");
    assertThat(settings.map("transport.transports.second"))
        .containsEntry("type", "http")
        .containsEntry("url", "http://b");
  }

  @Test
  void aBrokenFileGetsAWarningWithItsLineButNotItsText() throws IOException {
    Settings settings = load("transport:\n  auth:\n    apiKey: hunter2: x\n", "namespace=conf");

    assertThat(settings.text("namespace")).hasValue("conf");
    assertThat(warnings.all())
        .singleElement()
        .asString()
        .contains("ol.yml", "line 3")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "just text",
        "a: &x [*x]",
        "a: &x {b: *x}",
        "a: !!int hunter2",
        "a: !!java.io.File x",
        "\0",
        "- a\n- b",
        "a:\n\tb: c"
      })
  void aFileOfAnotherShapeIsIgnoredWithAWarning(String yaml) throws IOException {
    assertThat(load(yaml, "namespace=conf").names()).containsExactly("namespace");
    assertThat(warnings.all()).singleElement().asString().startsWith("Ignoring the settings in");
  }

  @Test
  void readsAliases() throws IOException {

    Settings settings =
        load("overriddenAppName: app\nfacets:\n  variables: [A, B]", "facets.disabled=[schema;]");

    assertThat(settings.text("appName")).hasValue("app");
    assertThat(settings.list("facets.custom_environment_variables")).containsExactly("A", "B");
    assertThat(settings.get(Keys.DISABLED_FACETS)).containsExactly("schema");
  }

  @Test
  void everySourceCanDisableAndThenNothingIsWarnedOf() throws IOException {
    assertThat(load("disabled: true\nmisspelt: 1").get(Keys.DISABLED)).isTrue();
    assertThat(load("broken: [", "disabled=True").get(Keys.DISABLED)).isTrue();
    environment.put("OPENLINEAGE__DISABLED", "true");
    assertThat(load("").get(Keys.DISABLED)).isTrue();
    assertThat(load("", "disabled=false").get(Keys.DISABLED)).isFalse();
    environment.put("OPENLINEAGE_DISABLED", " TRUE ");
    assertThat(load("", "disabled=false").get(Keys.DISABLED)).isTrue();
    assertThat(warnings.all()).isEmpty();
  }

  @Test
  void unpacksTheLegacyUrl() {
    Settings settings =
        settings(
            "transport.type=http",
            "transport.url=http://h:5000/api/v1/namespaces/my%20ns/jobs/job/runs/r1?api_key=k%2B1&app_name=app&x=y");

    assertThat(settings.map(""))
        .isEqualTo(
            Map.of(
                "namespace", "my ns",
                "parentJobName", "job",
                "parentRunId", "r1",
                "appName", "app",
                "transport.type", "http",
                "transport.url", "http://h:5000",
                "transport.endpoint", "/api/v1/lineage",
                "transport.auth.type", "api_key",
                "transport.auth.apiKey", "k+1",
                "transport.urlParams.x", "y"));
  }

  @ParameterizedTest
  @CsvSource({
    "namesapce, spark.openlineage.namespace",
    "url, spark.openlineage.transport.url",
    "transport.topicname, (the type is http)",
    "transport.timeoutInMilis, spark.openlineage.transport.timeoutInMillis",
    "spool.dir, spark.emberline.spool.dir",
    "emberline.spol.dir, spark.emberline.spool.dir",
    "circuitBreaker.type, no effect",
    "facets.spark.logicalPlan.disabled, no effect"
  })
  void warnsOnceOfAKeyThatDoesNothing(String key, String hint) {
    settings("transport.type=http", key + "=false");

    assertThat(warnings.all()).singleElement().asString().contains(key, hint);
  }

  @Test
  void acceptsKnownKeysInSilence() {
    settings(
        "job.owners.team=data",
        "facets.spark_unknown.disabled=true",
        "dataset.namespaceResolvers.db.hosts=[a;b]",
        "context={\"parent\":{}}",
        "transport.type=composite",
        "transport.continueOnFailure=True",
        "transport.transports.k.type=kafka",
        "transport.transports.k.properties.bootstrap.servers=a:1",
        "transport.transports.s.type=s3",
        "transport.transports.s.bucketName=b");

    assertThat(warnings.all()).isEmpty();
  }

  @Test
  void parsesQuantitiesAndWarnsOnceOfABadOne() {
    Settings own =
        settings(
            "emberline.spool.maxSize= 1.5 GB ",
            "emberline.shutdown.timeout=2MIN",
            "emberline.readOnlyRuns=maybe");

    assertThat(own.get(Keys.SPOOL_MAX_SIZE)).isEqualTo(3L << 29);
    assertThat(own.get(Keys.SHUTDOWN_TIMEOUT)).hasMinutes(2);
    assertThat(own.get(Keys.READ_ONLY_RUNS)).isTrue();
    assertThat(own.get(Keys.READ_ONLY_RUNS)).isTrue();
    assertThat(warnings.all())
        .containsExactly(
            "spark.emberline.readOnlyRuns is 'maybe', expected one of true, false; using true");
  }

  @Test
  void findsSecretsAndNothingElse() {
    Settings settings =
        settings(
            "transport.url=https://user:inUrl@host/x?token=inQuery",
            "transport.auth.apiKey=Bearer theKey",
            "transport.auth.tokenEndpoint=https://host/token",
            "transport.headers.X-Api-Key=inHeader",
            "transport.headers.X-Tenant-Key=sales",
            "transport.messageKey=sales",
            "transport.properties.key.serializer=Strings",
            "transport.properties.ssl.key.password=forTls",
            "transport.properties.sasl.jaas.config=Plain required username=\"u\" password=\"in jaas\";");

    Redactor redactor = settings.at("job").redactor();
    assertThat(redactor.mask("inUrl, inQuery, theKey, inHeader, forTls, in jaas"))
        .isEqualTo("***, ***, ***, ***, ***, ***");
    String harmless = "sales, Strings, https://host/token, user";
    assertThat(redactor.mask(harmless)).isEqualTo(harmless);
  }

  @ParameterizedTest
  @CsvSource({
    "https://me:p/a?s@s@host:8181/api?token=x, https://host:8181/api",
    "https://token@host/api, https://host/api",
    "s3a://id:se/cret@bucket, s3a://bucket",
    "abfss://container@account.dfs.core.windows.net, abfss://container@account.dfs.core.windows.net",
    "https://host:8181/people/a@b, https://host:8181/people/a@b",
    "file, file"
  })
  void takesCredentialsOutOfAUrl(String url, String bare) {
    assertThat(Redactor.withoutCredentials(url)).isEqualTo(bare);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Cookie", "Ocp-Apim-Subscription-Key", "fs.s3a.access.key", "api_key"})
  void aKeyIsSecretInOptionsAndInTextAlike(String key) {
    assertThat(Redactor.isSecretKey(key)).isTrue();
    assertThat(Redactor.namesCredential(key)).isTrue();
    assertThat(Redactor.PATTERNS.mask(key + "=hunter2")).isEqualTo(key + "=***");
  }

  @Test
  void anEmptyProducerPropertyCountsInYamlButNotInSparkConf() throws IOException {
    Settings settings =
        load(
            "namespace: ''\ntransport:\n  type: kafka\n  properties:\n    acks:\n"
                + "    ssl.endpoint.identification.algorithm: ''",
            "transport.properties.client.id= ");

    assertThat(settings.at("transport").get(TransportKeys.Kafka.PROPERTIES))
        .isEqualTo(Map.of("ssl.endpoint.identification.algorithm", ""));
    assertThat(settings.get(Keys.NAMESPACE)).isEqualTo("default");
  }

  @Test
  void aFileInAnotherEncodingIsNotMisread() throws IOException {
    assertThat(load("namespace: café".getBytes(ISO_8859_1)).names()).isEmpty();
    assertThat(warnings.all()).singleElement().asString().contains("save it as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[*a%1$d, *a%1$d, *a%1$d]", "{x: *a%1$d, y: *a%1$d, z: *a%1$d}"})
  void refusesAliasesThatNestWithoutBound(String level) throws IOException {
    StringBuilder laughs = new StringBuilder("a0: &a0 {ha: ha}\n");
    for (int i = 1; i <= 16; i++) {
      laughs.append("a" + i + ": &a" + i + " " + String.format(level, i - 1) + "\n");
    }

    assertThat(load(laughs.toString(), "namespace=conf").names()).containsExactly("namespace");
    assertThat(warnings.all()).singleElement().asString().contains("line ", "aliases repeat");
  }

  @Test
  void readsAnyNumberOfPlainAliases() throws IOException {
    String tags = "job:\n  tags:\n  - &tag {key: team, value: orders}\n" + "  - *tag\n".repeat(99);

    assertThat(load(tags).list("job.tags")).hasSize(100).containsOnly("team:orders");
  }

  @Test
  void namesOnlyTheFirstOfManyUnknownKeys() throws IOException {
    StringBuilder yaml = new StringBuilder("a0: &a0 {ha: ha}\n");
    for (int i = 1; i < 10; i++) {
      yaml.append(String.format("a%d: &a%1$d {x: *a%d, y: *a%2$d}%n", i, i - 1));
    }

    load(yaml.toString());

    assertThat(warnings.all()).hasSize(21).endsWith("1003 more unknown settings are ignored");
  }
}
