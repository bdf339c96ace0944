package io.emberline.transports.internal.routes;

import io.emberline.transports.internal.send.Sender;
import io.emberline.transports.internal.spool.SpoolAddress;
import java.util.List;
import java.util.function.Supplier;

/** A destination that acknowledges events: HTTP, Kafka or a plug-in. */
public final class Remote {
  /** The address without credentials, fit for the log. */
  public final String name;

  /** What must be equal for one application to send the events of another. */
  public final String identity;

  public final SpoolAddress address;

  public final Supplier<Sender> opener;

  Remote(SpoolAddress address, List<Object> identity, Supplier<Sender> opener) {
    this.name = address.label;
    this.address = address;
    this.identity = identity.toString();
    this.opener = opener;
  }
}
