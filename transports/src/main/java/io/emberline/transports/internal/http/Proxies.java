package io.emberline.transports.internal.http;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys.Http;
import io.emberline.transports.internal.log.BadSetting;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URL;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.HttpHost;
import org.jspecify.annotations.Nullable;

/** The proxy that the transport's settings name, and the one of the JVM. */
final class Proxies {
  private final @Nullable HttpHost configured;
  private final Pattern exempt;

  Proxies(Settings transport) {
    configured = transport.at("proxy").names().isEmpty() ? null : read(transport);
    String hosts = transport.get(Http.NON_PROXY_HOSTS).orElse("").replace(" ", "");
    String quoted =
        "\\Q" + hosts.replace("*", "\\E.*\\Q").replaceAll("[|,;]", "\\\\E|\\\\Q") + "\\E";
    exempt = Pattern.compile(quoted, Pattern.CASE_INSENSITIVE);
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
    return exempt.matcher(url.getHost()).matches() ? null : configured;
  }

  /** Returns the JVM's proxy, for a server that cannot be reached directly. */
  @Nullable HttpHost second(URL url) {
    ProxySelector jvm = ProxySelector.getDefault();
    if (configured == null && jvm != null) {
      for (Proxy proxy : jvm.select(URI.create(url.getProtocol() + "://" + url.getHost()))) {
        if (proxy.type() == Proxy.Type.HTTP) {
          InetSocketAddress address = (InetSocketAddress) proxy.address();
          return new HttpHost(address.getHostString(), address.getPort());
        }
      }
    }
    return null;
  }
}
