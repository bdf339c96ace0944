package io.emberline.agent.internal.runs.origin;

import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.internal.SchemaUrls;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where in the user's program an action began. It is made only of text that Spark also writes to
 * its event log, so that a replay names the same line.
 */
public final class Origin {
  private static final int MAX_DESCRIPTION_LENGTH = 1_000;
  private static final String CALL_SITE = "callSite.short";
  private static final String JOB_DESCRIPTION = "spark.job.description";

  /** Set by the Python module, since a streaming query replaces the call site of its jobs. */
  private static final String STREAM_SITE = "emberline.streamSite";

  /** Spark Connect describes a job with the start of its request, which holds options. */
  private static final String CONNECT_REQUEST = "Spark Connect - ";

  private final CallSite site;
  private final @Nullable String description;

  private Origin(CallSite site, @Nullable String description) {
    this.site = site;
    this.description =
        description == null || description.isBlank() || description.startsWith(CONNECT_REQUEST)
            ? null
            : description;
  }

  /**
   * Of a root SQL execution.
   *
   * @param description that of its start: the job description if one is set, else the call site
   * @param details that of its start: the JVM's stack
   * @param firstJob the properties of its first job, if one has begun
   */
  public static Origin ofExecution(
      @Nullable String description, @Nullable String details, @Nullable Properties firstJob) {
    boolean isCallSite =
        description != null
            && CallSite.isOneLineForm(description)
            && !description.equals(property(firstJob, JOB_DESCRIPTION));
    CallSite noted = CallSite.ofOneLine(isCallSite ? description : property(firstJob, CALL_SITE));
    return new Origin(noted.or(CallSite.ofStack(details)), isCallSite ? null : description);
  }

  /** Of a job outside any execution, from the name and details of its last stage. */
  public static Origin ofJob(
      @Nullable String stageName, @Nullable String stageDetails, @Nullable Properties job) {
    return new Origin(
        CallSite.ofOneLine(stageName).or(CallSite.ofStack(stageDetails)),
        property(job, JOB_DESCRIPTION));
  }

  /** Of a streaming query, from one of its batches, whose description is Spark's own. */
  public static Origin ofStream(@Nullable String details, @Nullable Properties firstJob) {
    return new Origin(
        CallSite.ofOneLine(property(firstJob, STREAM_SITE)).or(CallSite.ofStack(details)), null);
  }

  private static @Nullable String property(@Nullable Properties job, String key) {
    return job == null ? null : job.getProperty(key);
  }

  /** Returns the place as in {@code orders.py:12}, for a message; null if it is not known. */
  public @Nullable String place() {
    String file = site.file();
    return file == null ? null : file.substring(file.lastIndexOf('/') + 1) + ":" + site.line();
  }

  /**
   * Returns {@code emberline_origin}, or null if nothing is known.
   *
   * @param mask takes credentials out of text, since a description is often a SQL statement
   */
  public @Nullable Facet facet(UnaryOperator<String> mask) {
    String file = site.file();
    Map<String, Object> fields =
        PlainFacet.object(
            "file",
            file,
            "line",
            file == null ? null : site.line(),
            "method",
            site.method(),
            "description",
            description == null ? null : shortened(mask.apply(description)));
    return fields.isEmpty()
        ? null
        : PlainFacet.of("emberline_origin", SchemaUrls.own("EmberlineOriginRunFacet"), fields);
  }

  private static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= MAX_DESCRIPTION_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_DESCRIPTION_LENGTH - 1)) + "…";
  }
}
