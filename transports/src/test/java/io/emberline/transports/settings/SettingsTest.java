package io.emberline.transports.settings;

import static io.emberline.transports.testing.Samples.conf;
import static io.emberline.transports.testing.Samples.settings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.transports.testing.Logs;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @RegisterExtension final Logs logs = new Logs();
  @TempDir Path dir;
  private final Map<String, String> environment = new HashMap<>();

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
    assertThat(logs.warnings()).singleElement().asString().contains("apiKeyy");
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
    assertThat(logs.warnings()).isEmpty();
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
    assertThat(logs.warnings()).isEmpty();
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
    assertThat(logs.warnings())
        .singleElement()
        .asString()
        .contains("ol.yml", "line 3")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"just text", "a: &x [*x]", "\0", "- a\n- b", "a:\n\tb: c"})
  void aFileOfAnotherShapeIsIgnoredWithAWarning(String yaml) throws IOException {
    assertThat(load(yaml, "namespace=conf").names()).containsExactly("namespace");
    assertThat(logs.warnings()).singleElement().asString().startsWith("Ignoring the settings in");
  }

  @Test
  void readsAliases() throws IOException {
    environment.put("OPENLINEAGE_DISABLED", " TRUE ");

    Settings settings =
        load(
            "overriddenAppName: app\nfacets:\n  variables: [A, B]",
            "disabled=false",
            "facets.disabled=[schema;]");

    assertThat(settings.text("appName")).hasValue("app");
    assertThat(settings.list("facets.custom_environment_variables")).containsExactly("A", "B");
    assertThat(settings.flag("facets.schema.disabled", false)).isTrue();
    assertThat(settings.flag("disabled", false)).isTrue();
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

    assertThat(logs.warnings()).singleElement().asString().contains(key, hint);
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

    assertThat(logs.warnings()).isEmpty();
  }

  @Test
  void parsesQuantitiesAndWarnsOnceOfABadOne() {
    Settings own =
        settings(
                "emberline.spool.maxSize= 1.5 GB ",
                "emberline.shutdown.timeout=2MIN",
                "emberline.readOnlyRuns=maybe")
            .at("emberline");

    assertThat(own.bytes("spool.maxSize", 0)).isEqualTo(3L << 29);
    assertThat(own.duration("SHUTDOWN.timeout", Duration.ZERO)).hasMinutes(2);
    assertThat(own.flag("readOnlyRuns", true)).isTrue();
    assertThat(own.flag("readOnlyRuns", true)).isTrue();
    assertThat(logs.warnings())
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

    assertThat(settings.secrets())
        .contains("inUrl", "inQuery", "theKey", "inHeader", "forTls", "in jaas")
        .doesNotContain("sales", "Strings", "https://host/token", "user");
  }
}
