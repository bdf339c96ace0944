package io.emberline.agent.internal.connectors;

import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.naming.DatasetNames;
import java.util.List;

/** The connectors and naming rules of one application. */
@AutoValue
public abstract class Catalogue {
  /** In the order in which they are asked. */
  public abstract List<Connector> connectors();

  public abstract DatasetNames names();

  public abstract RddOrigins origins();

  public static Catalogue of(List<Connector> connectors, DatasetNames names) {
    return new AutoValue_Catalogue(List.copyOf(connectors), names, new RddOrigins());
  }
}
