package io.emberline.it.runs;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;

/** What tests expect instead when they run with {@code -Demberline.listener=late}. */
public final class Fallback {
  static final String PROPERTY = "emberline.listener";

  private Fallback() {}

  public static boolean isOn() {
    return "late".equals(System.getProperty(PROPERTY));
  }

  /** Returns the only action, after checking that it names the commit that it could not see. */
  public static Run writeOf(Runs runs, String table) {
    Run run = runs.only("COMPLETE");
    assertThat(run.problems()).singleElement().asString().contains("version of its commit");
    assertThat(run.writes()).containsOnlyKeys(table);
    assertThat(run.versionWritten(table)).isNull();
    return run;
  }
}
