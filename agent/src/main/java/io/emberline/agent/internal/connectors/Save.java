package io.emberline.agent.internal.connectors;

import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Lifecycle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.jspecify.annotations.Nullable;

/** A {@code DataFrameWriter.save} through a V1 provider. */
@AutoValue
public abstract class Save {
  public abstract Object provider();

  /** Keys ignore letter case. */
  public abstract Map<String, String> options();

  public abstract LogicalPlan query();

  public abstract @Nullable Lifecycle lifecycle();

  public static Save of(SaveIntoDataSourceCommand command, Context context) {
    return new AutoValue_Save(
        command.dataSource(),
        context.hidingSecrets(Scala.options(command.options())),
        command.query(),
        command.mode() == SaveMode.Overwrite ? Lifecycle.OVERWRITE : null);
  }

  /** Starts the dataset that is saved to, with the query's schema. */
  public final Dataset dataset(DatasetName name, Context context) {
    return Dataset.named(name)
        .schema(context.schema(query().schema()))
        .lifecycle(lifecycle())
        .build();
  }

  /** Starts the sink. Its job is named after whichever option names a table. */
  public final Sink.Builder to(List<Dataset> datasets) {
    String table = options().get("table");
    for (Map.Entry<String, String> option : options().entrySet()) {
      if (table == null && option.getKey().toLowerCase(Locale.ROOT).endsWith("table")) {
        table = option.getValue();
      }
    }
    return Sink.to(datasets).storing(query()).jobSuffix(table);
  }
}
