package io.emberline.agent.internal.lineage.naming;

import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Names the many folders of a saved ML model as one dataset: the model's. */
public final class SavedModels {
  private static final Pattern SAVE_OR_LOAD =
      Pattern.compile(
          "org\\.apache\\.spark\\.ml(?:lib)?\\.(?!util\\.MLUtils)[\\w.$]*[.$](?:save|load)");

  /** The folders of the models inside a model. */
  private static final Pattern INNER_MODELS =
      Pattern.compile(
          "(?:/stages/\\d+_[^/]+|/bestModel|/estimator|/evaluator|/classifier|/model_\\d+"
              + "|/subModels(?:/fold\\d+)?/\\d+)+$");

  /** Python saves the stages that are written in Python itself, so no frame of the JVM shows it. */
  private static final Pattern STAGE_PART =
      Pattern.compile("/stages/\\d+_\\w+_(?:\\p{XDigit}{12}|\\{id})/[^/]+$");

  private SavedModels() {}

  /** The parts have columns of their own, which are not the model's. */
  public static List<Dataset> fold(List<Dataset> datasets, String callSite) {
    boolean isModel =
        callSite.contains("org.apache.spark.ml") && SAVE_OR_LOAD.matcher(callSite).find();
    List<Dataset> folded = null;
    for (int i = 0; i < datasets.size(); i++) {
      Dataset part = datasets.get(i);
      String path = part.name().name();
      int slash = path.lastIndexOf('/');
      if (slash > 0
          && (isModel || (path.contains("/stages/") && STAGE_PART.matcher(path).find()))) {
        String model = INNER_MODELS.matcher(path.substring(0, slash)).replaceFirst("");
        folded = folded == null ? new ArrayList<>(datasets) : folded;
        folded.set(
            i,
            Dataset.named(DatasetName.of(part.name().namespace(), model))
                .locations(part.locations().isEmpty() ? List.of(path) : part.locations())
                .volume(part.volume())
                .newestFileMillis(part.newestFileMillis())
                .build());
      }
    }
    return folded == null ? datasets : Dataset.merged(folded);
  }
}
