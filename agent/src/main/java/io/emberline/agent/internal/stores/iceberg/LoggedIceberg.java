package io.emberline.agent.internal.stores.iceberg;

import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedResult;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.Place;
import io.emberline.facets.Facet;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Iceberg's tables in an event log, which has their names but never their locations. */
final class LoggedIceberg {
  private static final Pattern SCANNED =
      Pattern.compile(
          "] (?:Iceberg\\w*Scan\\(table=)?([^\\s(]+?)(?:, | (?:\\(branch=.*?\\) )?\\[filters=)");
  private static final Pattern SNAPSHOT = Pattern.compile(", snapshotId=(\\d+), ");
  private static final Pattern WRITTEN = Pattern.compile("Iceberg\\w*Write\\(table=(.+?), ");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_$.-]+");
  private static final Pattern METADATA_TABLE =
      Pattern.compile(
          "([^.]+\\.[^.]+\\..+)\\.(?:(?:all_)?(?:(?:data_|delete_)?files|entries|manifests)"
              + "|history|snapshots|partitions|refs|metadata_log_entries|position_deletes)");

  private LoggedIceberg() {}

  static @Nullable LoggedUse use(LoggedEndpoint endpoint, Naming naming) {
    String text = endpoint.text();
    switch (endpoint.kind()) {
      case SCAN:
        boolean mayBeOwn = endpoint.className().contains("Scan") && text.contains("filters=");
        String scanned = mayBeOwn ? endpoint.find(SCANNED) : null;
        return scanned == null ? null : scan(scanned, endpoint, naming);
      case TABLE:
        return write(endpoint, naming);
      case CATALOG:
        TableIdentifier table = Objects.requireNonNull(endpoint.table());
        String catalog = Place.catalogOf(table);
        String name = (catalog.isEmpty() ? "" : catalog + ".") + Place.nameInCatalog(table);
        return endpoint.className().contains(".iceberg.")
            ? named(name, naming).meter(LoggedIceberg::written).build()
            : null;
      case STREAM:
        return isInCatalog(text, naming) ? named(text, naming).build() : null;
      default:
        return null;
    }
  }

  private static LoggedUse scan(String table, LoggedEndpoint scan, Naming naming) {
    String snapshot = scan.find(SNAPSHOT);
    LoggedUse.Builder use =
        named(table, naming)
            .completion(read -> read.toBuilder().version(snapshot).build())
            .jobSuffix(table)
            .changesRows(scan.text().contains(" _pos#"));
    // Iceberg counts its files before a join has ruled some out.
    boolean isPrunedLater = scan.text().contains("RuntimeFilters: [dynamicpruning");
    return (isPrunedLater ? use : use.meter(LoggedIceberg::read)).build();
  }

  private static @Nullable LoggedUse write(LoggedEndpoint write, Naming naming) {
    if (write.text().contains("SparkPositionDeltaWrite")) { // its scan names the table
      return LoggedUse.namedLater().meter(LoggedIceberg::written).build();
    }
    boolean isDeletion = isInCatalog(write.text(), naming) || write.location(naming) != null;
    String table = isDeletion ? write.text() : write.find(WRITTEN);
    return table == null
        ? null
        : named(table, naming).jobSuffix(table).meter(LoggedIceberg::written).build();
  }

  private static boolean isInCatalog(String name, Naming naming) {
    int dot = NAME.matcher(name).matches() ? name.indexOf('.') : -1;
    String type = dot < 0 ? null : naming.setting("spark.sql.catalog." + name.substring(0, dot));
    return type != null && type.contains(".iceberg.");
  }

  private static LoggedUse.Builder named(String name, Naming naming) {
    List<Facet> storage = List.of(naming.storageFacet("iceberg", null));
    URI typed = name.contains("/") ? naming.qualify(name.replaceFirst("#.*", "")) : null;
    if (typed != null) {
      return LoggedUse.of(naming.datasetAt(typed).facets(storage).build());
    }
    if (!isInCatalog(name, naming)) {
      return LoggedUse.unknown(
          Loss.NO_LOGGED_CATALOG.of(NAME.matcher(name).matches() ? name : "a table"));
    }
    Matcher listing = METADATA_TABLE.matcher(name);
    if (listing.matches()) {
      return named(listing.group(1), naming)
          .gap(Loss.ONLY_LOGGED_LISTING.of(name))
          .takesFigures(false);
    }
    String[] parts = name.split("\\.", 2);
    IcebergCatalog catalog = new IcebergCatalog(parts[0], naming);
    boolean isLocated = catalog.locationOf(parts[1]) != null;
    return !isLocated && catalog.symlink(parts[1]) == null
        ? LoggedUse.unknown(Loss.NO_LOGGED_LOCATION.of(name))
        : LoggedUse.of(catalog.byName(parts[1], storage))
            .gap(isLocated ? null : Loss.ONLY_LOGGED_NAME.of(name));
  }

  private static Volume read(LoggedResult scan) {
    return Volume.of(
        scan.rows(),
        scan.metric("total data file size (bytes)"),
        scan.metric("number of result data files"));
  }

  /** Iceberg posts its commit's totals from Spark 4.1 on. Its tasks count all but the files. */
  private static Volume written(LoggedResult write) {
    OptionalLong files = write.metric("number of added data files");
    boolean addsDeletes = write.metric("number of added delete files").orElse(0) > 0;
    return files.orElse(0) == 0
        ? Volume.of(write.rows(), write.bytes(), OptionalLong.empty())
        : Volume.of(
            write.metric("number of added records"),
            addsDeletes ? OptionalLong.empty() : write.metric("total size of added files (bytes)"),
            files);
  }
}
