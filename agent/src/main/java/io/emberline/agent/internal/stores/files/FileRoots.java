package io.emberline.agent.internal.stores.files;

import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.ReadSource;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.SchemaField;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Groups the paths given to one read into datasets.
 *
 * <p>Partition folders and wildcards below one root are that root. A single file is itself, and so
 * is each of a few files named in one folder. Any other files are their folders.
 */
public final class FileRoots {
  /** Past this, files are a folder's parts rather than datasets of their own. */
  static final int MAX_SEPARATE_FILES = 100;

  private static final String WILDCARDS = "*?[{";

  private final Naming naming;
  private final Map<DatasetName, Set<String>> locations = new LinkedHashMap<>();
  private final Map<String, DatasetName> byPath = new HashMap<>();

  private FileRoots(Naming naming) {
    this.naming = naming;
  }

  /** Groups paths as the user typed them, which may hold wildcards. */
  static FileRoots ofTyped(List<URI> paths, Naming naming) {
    List<URI> roots = new ArrayList<>(paths);
    roots.replaceAll(FileRoots::beforeWildcard);
    return of(roots, FileRoots::looksLikeFile, naming);
  }

  /** Groups the paths that Spark found. */
  static FileRoots of(List<URI> paths, Predicate<URI> isFile, Naming naming) {
    FileRoots roots = new FileRoots(naming);
    boolean keepsFiles = paths.size() == 1 || roots.areSeparateFiles(paths);
    for (URI path : paths) {
      roots.add(keepsFiles || !isFile.test(path) ? path : parent(path));
    }
    return roots;
  }

  /** Makes one dataset of the paths below a root that the user named. */
  static FileRoots below(URI root, List<URI> paths, Naming naming) {
    FileRoots roots = new FileRoots(naming);
    Set<String> parts = roots.add(root);
    if (paths.size() > 1 || (paths.size() == 1 && !paths.get(0).getPath().equals(root.getPath()))) {
      parts.clear();
      for (int i = 0; i < paths.size() && i <= Dataset.MAX_LOCATIONS; i++) {
        parts.add(naming.partAt(paths.get(i)));
      }
    }
    return roots;
  }

  private boolean areSeparateFiles(List<URI> paths) {
    if (paths.isEmpty() || paths.size() > MAX_SEPARATE_FILES) {
      return false;
    }
    URI folder = parent(paths.get(0));
    return paths.stream().allMatch(path -> parent(path).equals(folder))
        && naming.datasetAt(folder).build().locations().isEmpty();
  }

  private Set<String> add(URI root) {
    DatasetName name = byPath.get(key(root));
    List<String> original = List.of();
    if (name == null) {
      Dataset dataset = naming.datasetAt(root).build();
      name = dataset.name();
      original = dataset.locations();
      byPath.put(key(root), name);
    }
    Set<String> known = locations.computeIfAbsent(name, n -> new LinkedHashSet<>());
    if (known.size() <= Dataset.MAX_LOCATIONS) {
      known.addAll(original);
    }
    return known;
  }

  ReadSource source(List<SchemaField> schema) {
    List<Dataset> datasets = datasets(schema);
    return ReadSource.of(datasets, scan -> scan.withFiles(datasets, this::datasetOf));
  }

  List<Dataset> datasets(List<SchemaField> schema) {
    List<Dataset> datasets = new ArrayList<>(locations.size());
    for (Map.Entry<DatasetName, Set<String>> root : locations.entrySet()) {
      datasets.add(
          Dataset.named(root.getKey())
              .schema(schema)
              .locations(List.copyOf(root.getValue()))
              .build());
    }
    return datasets;
  }

  /** Returns the dataset that a file belongs to, or null if it lies below none of the roots. */
  private @Nullable DatasetName datasetOf(URI file) {
    String path = key(file);
    for (int end = path.length(); end >= 0; end = path.lastIndexOf('/', end - 1)) {
      DatasetName name = byPath.get(path.substring(0, end));
      if (name != null) {
        return name;
      }
    }
    return null;
  }

  private static String key(URI location) {
    String path = location.getPath();
    String authority = location.getAuthority() == null ? "" : location.getAuthority();
    return authority + (path.endsWith("/") ? path.substring(0, path.length() - 1) : path);
  }

  static boolean hasWildcard(String path) {
    return firstWildcard(path) >= 0;
  }

  /** Returns the folder above the first wildcard, or the path itself if it has none. */
  public static URI beforeWildcard(URI typed) {
    int wildcard = firstWildcard(typed.getPath());
    return wildcard < 0 ? typed : withPath(typed, typed.getPath().lastIndexOf('/', wildcard));
  }

  private static int firstWildcard(String path) {
    for (int i = 0; i < path.length(); i++) {
      if (WILDCARDS.indexOf(path.charAt(i)) >= 0 && (i == 0 || path.charAt(i - 1) != '\\')) {
        return i;
      }
    }
    return -1;
  }

  /** Nothing says which typed paths are files, short of asking the storage. */
  static boolean looksLikeFile(URI path) {
    String name = path.getPath().substring(path.getPath().lastIndexOf('/') + 1);
    return name.startsWith("part-");
  }

  static URI parent(URI path) {
    return withPath(path, path.getPath().lastIndexOf('/'));
  }

  private static URI withPath(URI location, int length) {
    String path = length <= 0 ? "/" : location.getPath().substring(0, length);
    return new org.apache.hadoop.fs.Path(location.getScheme(), location.getAuthority(), path)
        .toUri();
  }
}
