package io.emberline.agent.internal.lineage.naming;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.plugins.Plugins;
import io.openlineage.client.dataset.partition.trimmer.DatasetNameTrimmer;
import io.openlineage.client.dataset.partition.trimmer.DateTrimmer;
import io.openlineage.client.dataset.partition.trimmer.KeyValueTrimmer;
import io.openlineage.client.dataset.partition.trimmer.MultiDirDateTrimmer;
import io.openlineage.client.dataset.partition.trimmer.YearMonthTrimmer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cuts partition folders from the end of a dataset's name. */
final class Trimmers {
  private static final Logger LOG = LoggerFactory.getLogger(Trimmers.class);
  private static final String DATE_CHARACTERS = "0123456789TZ:.+- \t";

  private final Guard guard = new Guard();
  private final Set<String> disabled = new HashSet<>();
  private final List<DatasetNameTrimmer> extra = new ArrayList<>();
  private @Nullable List<DatasetNameTrimmer> standard;

  Trimmers(Settings settings) {
    // By simple name, since the jar relocates the classes.
    for (String name : settings.get(Keys.DISABLED_TRIMMERS)) {
      disabled.add(name.substring(name.lastIndexOf('.') + 1));
    }
    for (String name : settings.get(Keys.EXTRA_TRIMMERS)) {
      try {
        extra.add(Plugins.instantiate(name, DatasetNameTrimmer.class));
      } catch (RuntimeException | LinkageError e) {
        LOG.warn("spark.openlineage.dataset.extraTrimmers: cannot use {}: {}", name, e.toString());
      }
    }
    extra.removeIf(this::isDisabled);
  }

  String trim(String name) {
    String current = name;
    while (true) {
      String shorter = mayBePartition(current) ? trimOnce(standard(), current) : current;
      shorter = trimOnce(extra, shorter);
      if (shorter.isEmpty() || shorter.length() >= current.length()) {
        return current;
      }
      current = shorter;
    }
  }

  private String trimOnce(List<DatasetNameTrimmer> trimmers, String name) {
    for (DatasetNameTrimmer trimmer : trimmers) {
      try {
        if (trimmer.canTrim(name)) {
          return trimmer.trim(name);
        }
      } catch (RuntimeException | LinkageError e) { // the dataset must keep a name
        guard.report("use the trimmer " + trimmer.getClass().getName(), e);
      }
    }
    return name;
  }

  /** The date trimmers say no by throwing, so they only see names that they might accept. */
  private static boolean mayBePartition(String name) {
    int start = name.lastIndexOf('/') + 1;
    if (name.indexOf('=', start) >= 0) {
      return true;
    }
    for (int i = start; i < name.length(); i++) {
      if (DATE_CHARACTERS.indexOf(name.charAt(i)) < 0) {
        return false;
      }
    }
    return start > 0 && start < name.length();
  }

  private List<DatasetNameTrimmer> standard() {
    if (standard == null) {
      standard =
          new ArrayList<>(
              List.of(
                  new KeyValueTrimmer(),
                  new DateTrimmer(),
                  new MultiDirDateTrimmer(),
                  new YearMonthTrimmer()));
      standard.removeIf(this::isDisabled);
    }
    return standard;
  }

  private boolean isDisabled(DatasetNameTrimmer trimmer) {
    return disabled.contains(trimmer.getClass().getSimpleName());
  }
}
