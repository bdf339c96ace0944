package io.emberline.facets.internal.read;

import com.google.auto.value.AutoValue;

/** What identifies a job, or an application from night to night. */
@AutoValue
public abstract class JobName {
  public static JobName of(String namespace, String name) {
    return new AutoValue_JobName(namespace, name);
  }

  public abstract String namespace();

  public abstract String name();
}
