package io.emberline.transports.internal.http;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys.Http;
import io.emberline.transports.internal.log.BadSetting;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URL;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.HttpHost;
import org.jspecify.annotations.Nullable;

/** The proxy that the transport's settings or the environment name, and the one of the JVM. */
final class Proxies {
  private static final String IPV4 = "\\d{1,3}(?:\\.\\d{1,3}){3}";
  private static final Pattern RANGE = Pattern.compile("(" + IPV4 + ")/([12]?\\d|3[0-2])");

  private final @Nullable HttpHost configured;
  private final Predicate<String> exempt;
  private final @Nullable String login;

  Proxies(Settings transport) {
    configured = transport.at("proxy").names().isEmpty() ? null : read(transport);
    String hosts = transport.get(Http.NON_PROXY_HOSTS).orElse("").replace(" ", "");
    String quoted =
        "\\Q" + hosts.replace("*", "\\E.*\\Q").replaceAll("[|,;]", "\\\\E|\\\\Q") + "\\E";
    exempt = Pattern.compile(quoted, Pattern.CASE_INSENSITIVE).asMatchPredicate();
    login = null;
  }

  private Proxies(@Nullable HttpHost proxy, boolean isExempt, @Nullable String login) {
    configured = proxy;
    exempt = host -> isExempt;
    this.login = login;
  }

  /** Reads the variables as curl does. Without them, the JVM's proxy comes first. */
  static Proxies ofEnvironment(Map<String, String> environment, URL target) {
    String name = target.getProtocol().toUpperCase(Locale.ROOT) + "_PROXY";
    String address = variable(environment, name);
    if (address.isEmpty()) {
      return new Proxies(ofJvm(target), false, null);
    }
    URL url =
        HttpAddress.parse(address.contains("://") ? address : "http://" + address)
            .orElseThrow(
                () -> new BadSetting(name + " must be an address such as http://proxy:3128"));
    int port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
    return new Proxies(
        new HttpHost(url.getProtocol(), withoutBrackets(url.getHost()), port),
        Arrays.stream(variable(environment, "NO_PROXY").split("[,\\s]+", -1))
            .anyMatch(entry -> exempts(entry.toLowerCase(Locale.ROOT), target)),
        url.getUserInfo());
  }

  private static String variable(Map<String, String> environment, String name) {
    String lower = environment.getOrDefault(name.toLowerCase(Locale.ROOT), "").strip();
    return lower.isEmpty() ? environment.getOrDefault(name, "").strip() : lower;
  }

  /** An entry is a star, a range of addresses, or a host or domain with or without a port. */
  private static boolean exempts(String entry, URL target) {
    String host = withoutBrackets(target.getHost().toLowerCase(Locale.ROOT));
    Matcher range = RANGE.matcher(entry);
    if (range.matches() && host.matches(IPV4)) {
      int hostBits = 32 - Integer.parseInt(range.group(2));
      return number(host) >> hostBits == number(range.group(1)) >> hostBits;
    }
    String domain = "." + withoutBrackets(entry).replaceFirst("^\\*?\\.", "");
    int port = target.getPort() < 0 ? target.getDefaultPort() : target.getPort();
    return entry.equals("*")
        || ("." + host).endsWith(domain)
        || ("." + host + ":" + port).endsWith(domain);
  }

  private static long number(String address) {
    return Arrays.stream(address.split("\\.", -1))
        .mapToLong(Long::parseLong)
        .reduce(0, (high, low) -> high << 8 | low);
  }

  static String withoutBrackets(String host) {
    return host.replaceAll("[\\[\\]]", "");
  }

  /** Lets a request answer the proxy's challenge, if the proxy's address has a user. */
  void logIn(HttpClientContext context) {
    if (configured != null && login != null) {
      String[] parts = login.split(":", 2);
      char[] password = HttpAddress.decode(parts.length < 2 ? "" : parts[1]).toCharArray();
      context.setCredentialsProvider(
          CredentialsProviderBuilder.create()
              .add(configured, HttpAddress.decode(parts[0]), password)
              .build());
      context.setRequestConfig(RequestConfig.custom().setAuthenticationEnabled(true).build());
    }
  }

  private static HttpHost read(Settings transport) {
    int port = transport.get(Http.PROXY_PORT);
    if (port < 1 || port > 65_535) {
      throw new BadSetting(transport, Http.PROXY_PORT.name(), "a port from 1 to 65535");
    }
    return new HttpHost(BadSetting.require(transport, Http.PROXY_HOST, "a host name"), port);
  }

  /** Without settings of its own a request goes direct, as openlineage-java's does. */
  @Nullable HttpHost first(URL url) {
    return exempt.test(url.getHost()) ? null : configured;
  }

  /** Returns the JVM's proxy, for a server that cannot be reached directly. */
  @Nullable HttpHost second(URL url) {
    return configured == null ? ofJvm(url) : null;
  }

  private static @Nullable HttpHost ofJvm(URL url) {
    ProxySelector jvm = ProxySelector.getDefault();
    if (jvm != null) {
      // The JVM's selector throws for a host that is not legal in a URI, such as chat_relay.
      String host = url.getHost().replace('_', '-');
      for (Proxy proxy : jvm.select(URI.create(url.getProtocol() + "://" + host))) {
        if (proxy.type() == Proxy.Type.HTTP) {
          InetSocketAddress address = (InetSocketAddress) proxy.address();
          return new HttpHost(address.getHostString(), address.getPort());
        }
      }
    }
    return null;
  }
}
