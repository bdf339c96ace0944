package io.emberline.transports.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys.Auth;
import io.emberline.settings.internal.TransportKeys.Http;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.plugins.Plugins;
import io.openlineage.client.transports.TokenProvider;
import java.io.IOException;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Supplies the {@code Authorization} header. Used by one thread at a time. */
interface Credentials {
  @Nullable String authorization() throws IOException;

  /** Hears that the server has rejected a header. */
  default void rejected(String header) {}

  static Credentials of(Settings transport, HttpPoster poster) {
    Settings auth = transport.get(Http.AUTH);
    String type = auth.get(Auth.TYPE).orElse(auth.get(Auth.API_KEY).isPresent() ? "api_key" : "");
    switch (type.toLowerCase(Locale.ROOT)) {
      case "":
        return inUrl(HttpAddress.parse(transport, Http.URL).getUserInfo());
      case "api_key":
        String key = BadSetting.require(auth, Auth.API_KEY, "a key");
        if (!key.matches("[^\\p{Cntrl}]+")) {
          throw new BadSetting(auth, "apiKey", "a key on one line");
        }
        return () -> bearer(key);
      case "jwt":
        return TokenExchange.jwt(auth, poster);
      case "oauth2":
        return TokenExchange.oauth2(auth, poster);
      default:
        return plugIn(type, auth);
    }
  }

  /** Airflow's provider puts the scheme into the key. */
  static String bearer(String token) {
    return "Bearer " + token.replaceFirst("(?i)^(Bearer\\s+)+", "");
  }

  private static String basic(String userAndPassword) {
    return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
  }

  private static Credentials inUrl(@Nullable String userInfo) {
    String header = userInfo == null ? null : basic(HttpAddress.decode(userInfo));
    return () -> header;
  }

  private static Credentials plugIn(String className, Settings auth) {
    Class<? extends TokenProvider> type;
    try {
      type = Plugins.load(className, TokenProvider.class);
    } catch (IllegalArgumentException e) {
      throw new BadSetting(
          auth,
          "type",
          "api_key, jwt, oauth2 or the name of a TokenProvider class (" + e.getMessage() + ")");
    }
    TokenProvider provider = Plugins.bind(auth, type);
    return () -> Plugins.call(provider, provider::getToken);
  }
}
