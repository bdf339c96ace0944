package io.emberline.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.HashMap;
import java.util.Map;

/** Checks a facet against the JSON schema that ships in the jar. */
public final class OwnSchemas {
  private static final Map<String, Schema> LOADED = new HashMap<>();

  private OwnSchemas() {}

  public static void check(String name, JsonNode facet) {
    assertThat(LOADED.computeIfAbsent(name, OwnSchemas::load).validate(facet)).isEmpty();
  }

  private static Schema load(String name) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(
            OwnSchemas.class.getResourceAsStream("/io/emberline/facets/schemas/" + name + ".json"));
  }
}
