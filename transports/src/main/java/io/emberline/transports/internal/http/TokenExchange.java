package io.emberline.transports.internal.http;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys.Auth;
import io.emberline.settings.internal.TransportKeys.Jwt;
import io.emberline.settings.internal.TransportKeys.OAuth2;
import io.emberline.settings.internal.TransportKeys.Token;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.log.BadSetting;
import io.openlineage.client.OpenLineageClientException;
import io.openlineage.client.transports.JwtTokenProvider;
import io.openlineage.client.transports.OAuth2ClientCredentialsTokenProvider;
import io.openlineage.client.transports.TokenEndpointTokenProvider;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;

/** Gets tokens through openlineage-java's providers, and a new one when the server rejects it. */
final class TokenExchange implements Credentials {
  /** The library would fetch a token of short or unknown life anew for every event. */
  private static final Duration MIN_USE = Duration.ofSeconds(5);

  /** The library logs the address that it is given, and the real one may hold a key. */
  private static final URI UNUSED_ADDRESS = URI.create("http://token-endpoint.invalid");

  private final Settings auth;
  private final TokenEndpoint endpoint;
  private final Supplier<TokenEndpointTokenProvider> providers;
  private TokenEndpointTokenProvider provider;
  private String header = "";
  private Deadline usedUntil = Deadline.after(Duration.ZERO);

  private TokenExchange(
      Settings auth, TokenEndpoint endpoint, Supplier<TokenEndpointTokenProvider> providers) {
    this.auth = auth;
    this.endpoint = endpoint;
    this.providers = providers;
    provider = configured(providers.get(), auth);
  }

  static Credentials jwt(Settings auth, HttpPoster poster) {
    TokenEndpoint endpoint = new TokenEndpoint(auth, poster);
    String key = BadSetting.require(auth, Auth.API_KEY, "a key");
    return new TokenExchange(
        auth,
        endpoint,
        () -> {
          JwtTokenProvider jwt =
              new JwtTokenProvider(key, UNUSED_ADDRESS) {
                @Override
                protected CloseableHttpClient createHttpClient() {
                  return endpoint;
                }
              };
          jwt.setGrantType(auth.get(Jwt.GRANT_TYPE));
          jwt.setResponseType(auth.get(Jwt.RESPONSE_TYPE));
          return jwt;
        });
  }

  static Credentials oauth2(Settings auth, HttpPoster poster) {
    TokenEndpoint endpoint = new TokenEndpoint(auth, poster);
    String id = BadSetting.require(auth, OAuth2.CLIENT_ID, "a client id");
    String secret = BadSetting.require(auth, OAuth2.CLIENT_SECRET, "a client secret");
    return new TokenExchange(
        auth,
        endpoint,
        () -> {
          OAuth2ClientCredentialsTokenProvider oauth2 =
              new OAuth2ClientCredentialsTokenProvider(id, secret, UNUSED_ADDRESS) {
                @Override
                protected CloseableHttpClient createHttpClient() {
                  return endpoint;
                }
              };
          auth.get(OAuth2.SCOPE).ifPresent(oauth2::setScope);
          oauth2.setClientAuthMethod(
              auth.get(OAuth2.CLIENT_AUTH_METHOD).name().toLowerCase(Locale.ROOT));
          return oauth2;
        });
  }

  private static TokenEndpointTokenProvider configured(
      TokenEndpointTokenProvider provider, Settings auth) {
    List<String> fields = auth.get(Token.FIELDS);
    provider.setTokenFields(
        fields.isEmpty() ? new String[] {"token", "access_token"} : fields.toArray(new String[0]));
    provider.setExpiresInField(auth.get(Token.EXPIRES_IN_FIELD));
    provider.setTokenRefreshBuffer(auth.get(Token.REFRESH_BUFFER));
    return provider;
  }

  @Override
  public String authorization() throws IOException {
    if (usedUntil.remainingMillis() == 0) {
      try {
        header = Credentials.bearer(provider.getToken());
      } catch (OpenLineageClientException e) { // its causes quote the answer, and so the token
        throw endpoint.failure(List.of(provider.getTokenFields()));
      }
      usedUntil = Deadline.after(MIN_USE);
    }
    return header;
  }

  @Override
  public void rejected(String rejected) {
    if (rejected.equals(header)) {
      provider = configured(providers.get(), auth);
      usedUntil = Deadline.after(Duration.ZERO);
    }
  }
}
