package io.emberline.transports.internal.spool;

import static java.util.Comparator.comparing;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** The addresses of a spool's folders. Older spools recorded only some, and never in words. */
public final class AddressBook {
  private static final String UNRECORDED = "an address that the spool did not record";

  private final Map<String, SpoolAddress> byDestination = new HashMap<>();

  public AddressBook(List<SpoolFolder> folders) {
    for (SpoolFolder folder : folders) {
      Comparator<SpoolAddress> knowledge =
          comparing((SpoolAddress address) -> !address.digest.equals(folder.destination))
              .thenComparing(address -> !address.label.isEmpty());
      byDestination.merge(folder.destination, recorded(folder), BinaryOperator.maxBy(knowledge));
    }
  }

  private static SpoolAddress recorded(SpoolFolder folder) {
    return folder.address().orElseGet(() -> new SpoolAddress(folder.destination, ""));
  }

  public SpoolAddress of(SpoolFolder folder) {
    return byDestination.getOrDefault(folder.destination, recorded(folder));
  }

  /** Says whether the spool has one address and cannot name it, so that the user's must do. */
  public boolean hasOneNamelessAddress() {
    return byDestination.values().stream().distinct().count() == 1
        && byDestination.values().stream().allMatch(address -> address.label.isEmpty());
  }

  /**
   * Returns the address of a folder that is not sent, and names it in the folder. Otherwise it
   * would be the one nameless address as soon as the others' events are gone.
   */
  public SpoolAddress passOver(SpoolFolder folder) {
    SpoolAddress address = of(folder);
    if (address.label.isEmpty()) {
      address = new SpoolAddress(address.digest, UNRECORDED);
    }
    folder.markAsFor(address);
    return address;
  }
}
