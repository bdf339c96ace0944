package io.emberline.agent.internal.stores.snowflake;

import io.emberline.agent.spi.ResolvedDataset;
import io.openlineage.client.utils.SnowflakeUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Names the tables of one connection as {@code database.schema.table}, without quotes. */
final class SnowflakeNames {
  private static final Pattern PART = Pattern.compile("\"[^\"]*+\"|[^.\"]++");

  private final String namespace;
  private final List<String> defaults = new ArrayList<>();

  SnowflakeNames(Map<String, String> options) {
    namespace =
        SnowflakeUtils.SNOWFLAKE_NAMESPACE_PREFIX
            + SnowflakeUtils.parseAccountIdentifier(options.getOrDefault("sfURL", "").trim());
    if (options.containsKey("sfDatabase")) {
      defaults.add(options.get("sfDatabase"));
    }
    defaults.add(options.getOrDefault("sfSchema", "public"));
  }

  ResolvedDataset of(String table) {
    List<String> parts = new ArrayList<>();
    PART.matcher(table.trim()).results().forEach(part -> parts.add(part.group()));
    parts.addAll(
        0, defaults.subList(0, Math.max(0, defaults.size() - Math.max(0, parts.size() - 1))));
    parts.replaceAll(SnowflakeUtils::stripQuotes);
    return ResolvedDataset.of(namespace, String.join(".", parts));
  }
}
