package io.emberline.cli.internal.flows;

import com.google.auto.value.AutoValue;
import io.emberline.facets.SchemaField;
import io.emberline.facets.internal.read.RunRecord;
import java.util.List;

/** A dataset's columns, and the run that showed them. */
@AutoValue
public abstract class SchemaVersion {
  public static SchemaVersion of(RunRecord run, List<SchemaField> columns, List<String> changes) {
    return new AutoValue_SchemaVersion(run, columns, changes);
  }

  public abstract RunRecord run();

  public abstract List<SchemaField> columns();

  /** How it differs from the schema that it replaced; empty if it is not known to replace one. */
  public abstract List<String> changes();
}
