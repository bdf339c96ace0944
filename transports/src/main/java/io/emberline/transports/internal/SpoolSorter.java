package io.emberline.transports.internal;

import io.emberline.transports.internal.routes.Remote;
import io.emberline.transports.internal.routes.Route;
import io.emberline.transports.internal.spool.AddressBook;
import io.emberline.transports.internal.spool.SpoolAddress;
import io.emberline.transports.internal.spool.SpoolFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides for {@code resend} where each folder of a spool goes, and counts what goes nowhere. */
final class SpoolSorter {
  final Map<SpoolAddress, Long> leftForOthers = new LinkedHashMap<>();

  boolean takesLoneAddress;

  private final Map<Remote, Route> direct;
  private final Route whole;

  /**
   * Takes the two ways that an event can go.
   *
   * @param direct for events meant for a destination, which have been through its transformers
   * @param whole for redirected events, which have not
   */
  SpoolSorter(Map<Remote, Route> direct, Route whole) {
    this.direct = direct;
    this.whole = whole;
  }

  /** Returns the folders to send by each route, in their order. */
  Map<Route, List<SpoolFolder>> sort(
      List<SpoolFolder> folders, boolean includeSetAside, Set<String> redirected)
      throws IOException {
    Map<SpoolFolder, Integer> sizes = new LinkedHashMap<>();
    for (SpoolFolder folder : folders) {
      sizes.put(folder, folder.events().size());
    }
    sizes.values().removeIf(size -> size == 0);
    AddressBook addresses = new AddressBook(List.copyOf(sizes.keySet()));
    Map<Route, List<SpoolFolder>> sorted = new LinkedHashMap<>();
    sizes.forEach(
        (folder, size) -> {
          Route route = routeFor(folder, addresses, redirected);
          if (route != null) {
            sorted.computeIfAbsent(route, any -> new ArrayList<>()).add(folder);
            return;
          }
          SpoolAddress address = addresses.passOver(folder);
          if (includeSetAside || !folder.isSetAside()) {
            leftForOthers.merge(address, (long) size, Long::sum);
          }
        });
    return sorted;
  }

  /** Credentials may have changed, but they choose between two destinations at one address. */
  private @Nullable Route routeFor(
      SpoolFolder folder, AddressBook addresses, Set<String> redirected) {
    SpoolAddress address = addresses.of(folder);
    List<Route> atAddress = new ArrayList<>();
    for (Map.Entry<Remote, Route> destination : direct.entrySet()) {
      if (folder.isFor(destination.getKey().identity)) {
        return destination.getValue();
      } else if (destination.getKey().address.equals(address)) {
        atAddress.add(destination.getValue());
      }
    }
    if (atAddress.size() == 1) {
      return atAddress.get(0);
    }
    return redirected.contains(address.id()) || (takesLoneAddress && addresses.hasOneAddress())
        ? whole
        : null;
  }
}
