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

  private final boolean hasPassedOver;

  public AddressBook(List<SpoolFolder> folders) {
    hasPassedOver = folders.stream().anyMatch(SpoolFolder::wasPassedOver);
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

  /** Says whether the spool has one address, and was never found to have several. */
  public boolean hasOneAddress() {
    return !hasPassedOver && byDestination.values().stream().distinct().count() == 1;
  }

  /**
   * Returns the address of a folder that is not sent, and notes that in the folder. Otherwise it
   * would be the one address as soon as the others' events are gone.
   */
  public SpoolAddress passOver(SpoolFolder folder) {
    SpoolAddress address = of(folder);
    if (address.label.isEmpty()) {
      address = new SpoolAddress(address.digest, UNRECORDED);
    }
    folder.markAsFor(address);
    if (!hasOneAddress()) {
      folder.markAsPassedOver();
    }
    return address;
  }
}
