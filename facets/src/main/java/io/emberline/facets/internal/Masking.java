package io.emberline.facets.internal;

/** Takes what is private out of the texts of an event, each according to its kind. */
public interface Masking {
  /** For what identifies something, such as a job, a dataset, a column or a field of JSON. */
  String name(String name);

  /** For a statement or an expression. */
  String sql(String sql);

  /** For any other text, which stands in a facet under this key. */
  String text(String key, String text);
}
