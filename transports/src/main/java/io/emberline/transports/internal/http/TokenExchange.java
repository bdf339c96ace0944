package io.emberline.transports.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys;
import io.emberline.transports.internal.log.BadSetting;
import java.io.IOException;
import java.net.URL;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Trades a key or a client's secret for a token, which it keeps until shortly before it ends. */
final class TokenExchange implements Credentials {
  /** The token endpoint answered, but with no token. */
  static final class Denied extends IOException {
    private static final long serialVersionUID = 1;

    Denied(String message) {
      super(message);
    }
  }

  private final ObjectMapper json = new ObjectMapper();
  private final HttpPoster client;
  private final URL endpoint;
  private final Map<String, String> headers = new LinkedHashMap<>();
  private final Map<String, String> form = new LinkedHashMap<>();
  private final List<String> tokenFields;
  private final String expiresInField;
  private final int bufferSeconds;
  private @Nullable String token;
  private long renewAtSecond;

  private TokenExchange(Settings auth, HttpPoster client) {
    this.client = client;
    endpoint = HttpAddress.parse(auth, "tokenEndpoint");
    List<String> fields = auth.list("tokenFields");
    tokenFields = fields.isEmpty() ? List.of("token", "access_token") : fields;
    expiresInField = auth.text("expiresInField").orElse("expires_in");
    bufferSeconds = auth.get(TransportKeys.Token.REFRESH_BUFFER);
    headers.put("Content-Type", "application/x-www-form-urlencoded");
    headers.put("Accept", "application/json");
  }

  static Credentials jwt(Settings auth, HttpPoster client) {
    TokenExchange exchange = new TokenExchange(auth, client);
    exchange.form.put("apikey", BadSetting.require(auth, "apiKey", "a key"));
    exchange.form.put(
        "grant_type", auth.text("grantType").orElse("urn:ietf:params:oauth:grant-type:jwt-bearer"));
    exchange.form.put("response_type", auth.text("responseType").orElse("token"));
    return exchange;
  }

  static Credentials oauth2(Settings auth, HttpPoster client) {
    TokenExchange exchange = new TokenExchange(auth, client);
    String id = BadSetting.require(auth, "clientId", "a client id");
    String secret = BadSetting.require(auth, "clientSecret", "a client secret");
    exchange.form.put("grant_type", "client_credentials");
    auth.text("scope").ifPresent(scope -> exchange.form.put("scope", scope));

    if (auth.get(TransportKeys.OAuth2.CLIENT_AUTH_METHOD)
        == TransportKeys.ClientAuthMethod.CLIENT_SECRET_BASIC) {
      exchange.headers.put(
          "Authorization",
          Credentials.basic(HttpAddress.encode(id) + ":" + HttpAddress.encode(secret)));
    } else {
      exchange.form.put("client_id", id);
      exchange.form.put("client_secret", secret);
    }
    return exchange;
  }

  @Override
  public String authorization() throws IOException {
    if (token == null || Instant.now().getEpochSecond() >= renewAtSecond) {
      token = fetch();
    }
    return Credentials.bearer(token);
  }

  @Override
  public void rejected() {
    token = null;
  }

  private String fetch() throws IOException {
    HttpPoster.Response response =
        client.post(endpoint, headers, HttpAddress.form(form).getBytes(UTF_8));
    String answered = "the token endpoint " + HttpAddress.describe(endpoint) + " answered ";
    if (response.status >= 500 || response.status == 408 || response.status == 429) {
      throw new IOException(answered + response.status);
    }
    JsonNode answer = parse(response.body.getBytes(UTF_8));
    for (String name : response.status < 300 ? tokenFields : List.<String>of()) {
      String fresh = field(answer, name).asText("");
      if (!fresh.isEmpty()) {
        long now = Instant.now().getEpochSecond();
        long stated = field(answer, expiresInField).asLong();
        long life = stated > 0 ? stated : expiryClaim(fresh) - now;
        // A token that lives no longer than the buffer still serves half its life.
        renewAtSecond = now + (life > bufferSeconds ? life - bufferSeconds : life / 2);
        return fresh;
      }
    }
    throw new Denied(answered + response.status + " without any of " + tokenFields);
  }

  private long expiryClaim(String jwt) {
    String[] parts = jwt.split("\\.", -1);
    try {
      return parts.length < 2
          ? 0
          : field(parse(Base64.getUrlDecoder().decode(parts[1])), "exp").asLong();
    } catch (IllegalArgumentException opaqueToken) {
      return 0;
    }
  }

  private JsonNode parse(byte[] bytes) {
    try {
      return json.readTree(bytes);
    } catch (IOException e) {
      return MissingNode.getInstance(); // the exception would quote the token
    }
  }

  private static JsonNode field(JsonNode object, String name) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (field.getKey().replace("_", "").equalsIgnoreCase(name.replace("_", ""))) {
        return field.getValue();
      }
    }
    return MissingNode.getInstance();
  }
}
