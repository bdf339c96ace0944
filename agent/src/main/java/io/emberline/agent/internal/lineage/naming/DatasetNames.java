package io.emberline.agent.internal.lineage.naming;

import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.names.StableNames;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.filesystem.FilesystemDatasetUtils;
import java.io.File;
import java.net.URI;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where datasets get their names, with the user's naming settings applied. */
public final class DatasetNames {
  private static final Logger LOG = LoggerFactory.getLogger(DatasetNames.class);
  private static final String REMOVE = "remove";

  private final Trimmers trimmers;
  private final Namespaces namespaces;
  private final @Nullable Pattern removePath;
  private final boolean isStable;

  public DatasetNames(Settings settings) {
    trimmers = new Trimmers(settings);
    namespaces = new Namespaces(settings);
    isStable = settings.get(Keys.NAMES) == Keys.NameStyle.STABLE;
    removePath = removePattern(settings.get(Keys.REMOVE_PATH).orElse(null));
  }

  private static @Nullable Pattern removePattern(@Nullable String regex) {
    if (regex == null) {
      return null;
    }
    String fault = "it has no group named " + REMOVE;
    try {
      if (regex.contains("(?<" + REMOVE + ">")) {
        return Pattern.compile(regex);
      }
    } catch (PatternSyntaxException e) {
      fault = e.getDescription();
    }
    LOG.warn("spark.openlineage.dataset.removePath.pattern '{}' is ignored: {}", regex, fault);
    return null;
  }

  /** Names something that is not a path, such as a database's table or a topic. */
  public DatasetName of(String namespace, String name) {
    String kept = withoutRemovedPart(name);
    return DatasetName.of(namespaces.resolve(namespace), isStable ? StableNames.fold(kept) : kept);
  }

  /** Starts such a dataset, noting its real name if that was folded. */
  public Dataset.Builder named(String namespace, String name) {
    return started(of(namespace, name), name);
  }

  private Dataset.Builder started(DatasetName name, String real) {
    String kept = withoutRemovedPart(real);
    return Dataset.named(name).locations(kept.equals(name.name()) ? List.of() : List.of(kept));
  }

  /** Names a file or folder, without its partition folders. */
  public DatasetName of(URI location) {
    DatasetIdentifier id = FilesystemDatasetUtils.fromLocation(location);
    return of(id.getNamespace(), trimmers.trim(id.getName()));
  }

  /** Starts the dataset at a location, noting the location if the name is only its root. */
  public Dataset.Builder at(URI location) {
    DatasetIdentifier id = FilesystemDatasetUtils.fromLocation(location);
    return started(of(id.getNamespace(), trimmers.trim(id.getName())), id.getName());
  }

  /** Returns a location's name as it stands, with its partition folders. */
  public String untrimmed(URI location) {
    return withoutRemovedPart(FilesystemDatasetUtils.fromLocation(location).getName());
  }

  /** Names a table of the catalog that lives at {@code catalog}: a warehouse or a metastore. */
  public DatasetName symlink(URI catalog, String table) {
    DatasetIdentifier id = FilesystemDatasetUtils.fromLocationAndName(catalog, table);
    return symlink(id.getNamespace(), id.getName());
  }

  public DatasetName symlink(String namespace, String table) {
    return DatasetName.of(
        namespaces.resolve(namespace), isStable ? StableNames.fold(table) : table);
  }

  /** Returns the last two parts of a location, which end the name of a job that writes there. */
  public String jobSuffix(URI location) {
    return JobNames.ofPath(trimmers.trim(FilesystemDatasetUtils.fromLocation(location).getName()));
  }

  /** Completes a path as the user typed it, the way Hadoop would, without calling the storage. */
  public static URI qualify(String path, SparkContext spark) {
    Path typed = new Path(path);
    URI defaultSystem = FileSystem.getDefaultUri(spark.hadoopConfiguration());
    String scheme =
        typed.toUri().getScheme() != null ? typed.toUri().getScheme() : defaultSystem.getScheme();
    if ("file".equals(scheme)) {
      return typed.makeQualified(URI.create("file:///"), new Path(new File("").toURI())).toUri();
    }
    boolean isOfDefault = scheme.equals(defaultSystem.getScheme());
    return typed
        .makeQualified(
            isOfDefault ? defaultSystem : typed.toUri(), new Path("/user", spark.sparkUser()))
        .toUri();
  }

  private String withoutRemovedPart(String name) {
    Matcher matcher = removePath == null ? null : removePath.matcher(name);
    return matcher != null && matcher.find() && matcher.start(REMOVE) >= 0
        ? name.substring(0, matcher.start(REMOVE)) + name.substring(matcher.end(REMOVE))
        : name;
  }
}
