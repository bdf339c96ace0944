package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.internal.SchemaUrls;
import io.emberline.settings.internal.Redactor;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** Makes the {@code spark_applicationDetails} facet, which leads back to Spark's own pages. */
final class ApplicationDetails {
  private static final String YARN_PROXY =
      "spark.org.apache.hadoop.yarn.server.webproxy.amfilter.AmIpFilter.param.PROXY_URI_BASES";

  private ApplicationDetails() {}

  static Facet of(SparkContext spark) {
    SparkConf conf = spark.conf();
    return PlainFacet.of(
        "spark_applicationDetails",
        SchemaUrls.ANY_RUN_FACET,
        PlainFacet.object(
            "master", Redactor.PATTERNS.mask(spark.master()),
            "appName", spark.appName(),
            "applicationId", spark.applicationId(),
            "deployMode", spark.deployMode(),
            "driverHost", conf.get("spark.driver.host", null),
            "userName", spark.sparkUser(),
            "uiWebUrl", Scala.orNull(spark.uiWebUrl()),
            "proxyUrl", conf.get(YARN_PROXY, reverseProxyUrl(spark)),
            "historyUrl", historyUrl(spark)));
  }

  private static @Nullable String reverseProxyUrl(SparkContext spark) {
    String proxy = spark.conf().get("spark.ui.reverseProxyUrl", null);
    return proxy == null || !spark.conf().getBoolean("spark.ui.reverseProxy", false)
        ? null
        : page(proxy, "proxy", spark);
  }

  private static @Nullable String historyUrl(SparkContext spark) {
    String server = spark.conf().get("spark.yarn.historyServer.address", null);
    if (server == null) {
      return null;
    }
    boolean isSecure = "HTTPS_ONLY".equals(spark.hadoopConfiguration().get("yarn.http.policy"));
    String scheme = server.startsWith("http") ? "" : isSecure ? "https://" : "http://";
    return page(scheme + server, "history", spark);
  }

  private static String page(String server, String section, SparkContext spark) {
    return server + (server.endsWith("/") ? "" : "/") + section + "/" + spark.applicationId();
  }
}
