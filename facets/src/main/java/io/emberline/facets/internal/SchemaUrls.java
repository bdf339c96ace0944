package io.emberline.facets.internal;

/** Where the schema of each facet is published. */
public final class SchemaUrls {
  static final String CORE = "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/";

  /** For facets that have no schema beyond that of every run facet. */
  public static final String ANY_RUN_FACET = CORE + "RunFacet";

  public static final String ANY_DATASET_FACET = CORE + "DatasetFacet";
  public static final String ANY_FACET = CORE + "BaseFacet";

  private SchemaUrls() {}

  public static String standard(String version, String name) {
    return standard(version, name, name);
  }

  static String standard(String version, String file, String name) {
    return "https://openlineage.io/spec/facets/" + version + "/" + file + ".json#/$defs/" + name;
  }

  /** For Emberline's own facets, whose schemas ship in its jar. */
  public static String own(String name) {
    return "pkg:maven/io.emberline/emberline-spark#schemas/" + name + ".json";
  }
}
