package io.emberline.facets.internal;

/** Takes what is private out of the texts of an event, each according to its kind. */
public interface Masking {
  /** For an event that only repeats what other events have already told. */
  Masking NONE =
      new Masking() {
        @Override
        public String name(String name) {
          return name;
        }

        @Override
        public String sql(String sql) {
          return sql;
        }

        @Override
        public String text(String key, String text) {
          return text;
        }
      };

  /** For what identifies something, such as a job, a dataset, a column or a field of JSON. */
  String name(String name);

  /** For a statement or an expression. */
  String sql(String sql);

  /** For any other text, which stands in a facet under this key. */
  String text(String key, String text);
}
