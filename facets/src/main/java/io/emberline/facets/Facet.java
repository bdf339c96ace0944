package io.emberline.facets;

/** A named block of an event. Code outside Emberline makes one with {@link PlainFacet#of}. */
public interface Facet {
  String key();

  String schemaUrl();
}
