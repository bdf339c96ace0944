package io.emberline.facets.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import io.emberline.facets.Facet;
import java.io.IOException;

/** A facet that writes its own JSON, since it is too large or too frequent to build as maps. */
public interface StreamedFacet extends Facet {
  /** Writes the fields of the facet's object, which is already open. */
  void writeFields(JsonGenerator json) throws IOException;

  /** Returns a smaller form for an event that is over its size limit. */
  default Facet withoutDetail() {
    return this;
  }
}
