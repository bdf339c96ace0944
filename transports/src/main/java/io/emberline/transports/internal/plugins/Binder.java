package io.emberline.transports.internal.plugins;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import io.emberline.settings.internal.Settings;
import io.openlineage.client.OpenLineageClientUtils;
import java.util.Map;
import java.util.TreeMap;

/** Fills a plug-in's configuration class from settings, with Jackson as openlineage-java does. */
final class Binder {
  /** The class is known already, so Jackson must not look one up by {@code type}. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.NONE)
  private interface Concrete {}

  private Binder() {}

  static <T> T bind(Settings settings, Class<T> type) {
    ObjectMapper mapper = OpenLineageClientUtils.newObjectMapper();
    mapper.setConfig(
        mapper
            .getDeserializationConfig()
            .with(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            .with(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY));
    mapper.addMixIn(type, Concrete.class);
    Map<String, Object> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    fields.putAll(settings.nested());
    fields.remove("type");
    for (BeanPropertyDefinition property :
        mapper.getDeserializationConfig().introspect(mapper.constructType(type)).findProperties()) {
      String name = property.getName();
      JavaType target = property.getPrimaryType();
      if (target.isMapLikeType() && target.getContentType().hasRawClass(String.class)) {
        // Dots nest everywhere else, but here they are part of a key such as bootstrap.servers.
        if (!settings.map(name).isEmpty()) {
          fields.put(name, settings.map(name));
        }
      } else if (target.hasRawClass(String.class) && !name.equals("type")) {
        settings.text(name).ifPresent(text -> fields.put(name, text));
      }
    }
    return mapper.convertValue(fields, type);
  }
}
