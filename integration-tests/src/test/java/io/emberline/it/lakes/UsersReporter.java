package io.emberline.it.lakes;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.metrics.CommitReport;
import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.metrics.MetricsReporter;

/** The metrics reporter that a user has set on the catalog. */
public final class UsersReporter implements MetricsReporter {
  static final Map<String, CommitReport> COMMITS = new ConcurrentHashMap<>();

  @Override
  public void report(MetricsReport report) {
    if (report instanceof CommitReport) {
      COMMITS.put(Long.toString(((CommitReport) report).snapshotId()), (CommitReport) report);
    }
  }
}
