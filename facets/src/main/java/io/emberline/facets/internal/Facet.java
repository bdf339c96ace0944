package io.emberline.facets.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** A named block of an event that writes its own JSON. */
public interface Facet {
  String key();

  String schemaUrl();

  /** Writes the fields of the facet's object, which is already open. */
  void writeFields(JsonGenerator json) throws IOException;

  /** Returns the facet that describes this use of a dataset and a later one. */
  default Facet mergedWith(Facet later) {
    return later;
  }

  /** Returns a smaller form for an event that is over its size limit. */
  default Facet withoutDetail() {
    return this;
  }
}
