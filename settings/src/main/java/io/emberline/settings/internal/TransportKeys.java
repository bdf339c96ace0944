package io.emberline.settings.internal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The settings of a {@code transport} block, by its type. A test holds the tables of {@code
 * docs/transports.md} to them.
 */
public final class TransportKeys {
  public static final Key<Optional<String>> TYPE =
      Key.text(
          "type",
          "`console`, `file`, `http`, `kafka`, `composite`, `transform` or a plug-in's " + "type.");
  public static final Key<Optional<String>> NAME =
      Key.text("name", "The name of a member of a composite that is written as a YAML list.");

  private TransportKeys() {}

  /** The choices of {@link Http#COMPRESSION}. */
  public enum Compression {
    GZIP,
    NONE
  }

  /** The choices of {@link OAuth2#CLIENT_AUTH_METHOD}. */
  public enum ClientAuthMethod {
    CLIENT_SECRET_BASIC,
    CLIENT_SECRET_POST
  }

  /** For the type {@code file}. */
  public static final class LocalFile {
    public static final Key<Optional<String>> LOCATION =
        Key.text("location", "The path of a local file. Its folders are created.");

    private LocalFile() {}
  }

  /** For the type {@code http}. */
  public static final class Http {
    public static final Key<Optional<String>> URL =
        Key.text("url", "The server, such as `http://marquez:5000`. It may hold `user:password@`.");
    public static final Key<Optional<String>> ENDPOINT =
        Key.text("endpoint", "The path to post to, if it is not `/api/v1/lineage`.");
    public static final Key<Integer> TIMEOUT_IN_MILLIS =
        Key.number(
            "timeoutInMillis", 5_000, "How long to wait for a connection, and then for an answer.");
    public static final Key<Duration> TIMEOUT =
        Key.time("timeout", "5s", "The older spelling of `timeoutInMillis`, in seconds.");
    public static final Key<Map<String, String>> HEADERS =
        Key.map("headers.<name>", "A header for each request.");
    public static final Key<Map<String, String>> URL_PARAMS =
        Key.map("urlParams.<name>", "A query parameter for each request.");
    public static final Key<Compression> COMPRESSION =
        Key.choice("compression", Compression.NONE, "`gzip` compresses each request.");
    public static final Key<Settings> AUTH =
        Key.block("auth.<option>", "See [Authentication](#authentication).");
    public static final Key<Optional<String>> KEY_STORE_PATH =
        Key.text(
            "sslContext.keyStorePath",
            "A key store with the client's certificate. Servers are checked against the "
                + "JVM's trust store.");
    public static final Key<Optional<String>> KEY_STORE_TYPE =
        Key.text(
            "sslContext.keyStoreType", "The key store's type, if it is not the JVM's default.");
    public static final Key<Optional<String>> STORE_PASSWORD =
        Key.text("sslContext.storePassword", "The key store's password.");
    public static final Key<Optional<String>> KEY_PASSWORD =
        Key.text("sslContext.keyPassword", "The key's password, if it is another.");
    public static final Key<Optional<String>> PROXY_HOST =
        Key.text("proxy.host", "An HTTP proxy for all requests.");
    public static final Key<Integer> PROXY_PORT = Key.number("proxy.port", 80, "The proxy's port.");
    public static final Key<Optional<String>> NON_PROXY_HOSTS =
        Key.text(
            "proxy.nonProxyHosts",
            "Hosts to reach without the proxy, separated by commas or bars. `*` stands "
                + "for any text.");

    private Http() {}
  }

  /** For every {@link Http#AUTH} block. */
  public static final class Auth {
    public static final Key<Optional<String>> TYPE =
        Key.text(
            "type",
            "`api_key`, `jwt`, `oauth2` or the name of a `TokenProvider` class. A lone "
                + "`apiKey` needs no type.");
    public static final Key<Optional<String>> API_KEY =
        Key.text("apiKey", "`api_key` sends it as a bearer token. `jwt` trades it for a token.");

    private Auth() {}
  }

  /** For the authentication types that fetch a token. */
  public static final class Token {
    public static final Key<Optional<String>> ENDPOINT =
        Key.text("tokenEndpoint", "The address that gives tokens.");
    public static final Key<List<String>> FIELDS =
        Key.list(
            "tokenFields",
            "The answer's fields that may hold the token, if not `token` or " + "`access_token`.");
    public static final Key<String> EXPIRES_IN_FIELD =
        Key.text(
            "expiresInField",
            "expires_in",
            "The answer's field with the token's life in seconds. Without it, the token's"
                + " own `exp` counts.");
    public static final Key<Integer> REFRESH_BUFFER =
        Key.number(
            "tokenRefreshBuffer", 120, "How many seconds before its end a token is renewed.");

    private Token() {}
  }

  /** For the authentication type {@code jwt}. */
  public static final class Jwt {
    public static final Key<String> GRANT_TYPE =
        Key.text(
            "grantType",
            "urn:ietf:params:oauth:grant-type:jwt-bearer",
            "For `jwt`: sent as `grant_type`.");
    public static final Key<String> RESPONSE_TYPE =
        Key.text("responseType", "token", "For `jwt`: sent as `response_type`.");

    private Jwt() {}
  }

  /** For the authentication type {@code oauth2}. */
  public static final class OAuth2 {
    public static final Key<Optional<String>> CLIENT_ID =
        Key.text("clientId", "For `oauth2`: the client's id.");
    public static final Key<Optional<String>> CLIENT_SECRET =
        Key.text("clientSecret", "For `oauth2`: the client's secret.");
    public static final Key<ClientAuthMethod> CLIENT_AUTH_METHOD =
        Key.choice(
            "clientAuthMethod",
            ClientAuthMethod.CLIENT_SECRET_BASIC,
            "For `oauth2`: `client_secret_post` sends both in the form, and not in a " + "header.");
    public static final Key<Optional<String>> SCOPE =
        Key.text("scope", "For `oauth2`: the scope to ask for.");

    private OAuth2() {}
  }

  /** For the type {@code kafka}. */
  public static final class Kafka {
    public static final Key<Optional<String>> TOPIC_NAME = Key.text("topicName", "The topic.");
    public static final Key<Optional<String>> MESSAGE_KEY =
        Key.text(
            "messageKey",
            "The key of every message, in place of `run:<namespace>/<name>` of the root " + "job.");
    public static final Key<Optional<String>> LOCAL_SERVER_ID =
        Key.text("localServerId", "The older spelling of `messageKey`.");
    public static final Key<Map<String, String>> PROPERTIES =
        Key.map(
            "properties.<name>", "A property of the producer. `bootstrap.servers` is required.");

    private Kafka() {}
  }

  /** For the type {@code composite}. */
  public static final class Composite {
    public static final Key<Map<String, Settings>> MEMBERS =
        Key.blocks(
            "transports.<name>.<option>",
            "The options of one member. In YAML, `transports` may be a list.");
    public static final Key<Boolean> CONTINUE_ON_FAILURE =
        Key.flag(
            "continueOnFailure",
            true,
            "`false` has no effect: each member always has its own queue.");
    public static final Key<Boolean> WITH_THREAD_POOL =
        Key.flag("withThreadPool", true, "`false` has no effect, for the same reason.");

    private Composite() {}
  }

  /** For the type {@code transform}. */
  public static final class Transform {
    public static final Key<Optional<String>> CLASS =
        Key.text("transformerClass", "The name of an `EventTransformer` class.");
    public static final Key<Map<String, String>> PROPERTIES =
        Key.map("transformerProperties.<name>", "A value for the transformer's `initialize`.");
    public static final Key<Settings> TRANSPORT =
        Key.block(
            "transport.<option>", "The options of the transport that gets the transformed events.");

    private Transform() {}
  }
}
