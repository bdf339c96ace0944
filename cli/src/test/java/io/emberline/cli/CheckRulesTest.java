package io.emberline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckRulesTest {
  @TempDir Path folder;

  private static Nights lastNightGives(long rows) {
    return Nights.of(
        29,
        run ->
            run.step()
                .writes("/lake/gold/orders", run.night == 28 ? rows : Nights.orders(run.night)));
  }

  private Path rules(String... lines) throws IOException {
    return Files.writeString(folder.resolve("rules.yml"), String.join("\n", lines));
  }

  @Test
  void limitsHoldFromTheFirstRun() throws IOException {
    Nights first =
        Nights.of(
            1,
            run -> {
              Sample step = run.step("COMPLETE", 600).reads("/crm/customers", 2_000_000);
              step.ofDataset("/inputFacets/emberline_freshness")
                  .put("newestFileMillis", Instant.parse("2026-02-28T00:00:00Z").toEpochMilli());
              step.writes("/lake/gold/orders", 10)
                  .ofDataset("/facets/dataQualityMetrics/columnMetrics/email")
                  .put("nullCount", 2);
            });
    Path rules =
        rules(
            "datasets:",
            "  - match: gold/*",
            "    minRows: 1,000",
            "    max_duration: 5 min",
            "    maxNulls: {email: 5%}",
            "  - {match: customers, maxAge: 26h, maxRows: 1_000_000}");

    assertThat(first.check("--rules", rules).out())
        .contains(
            "got 10 rows; the rules ask for at least 1,000.",
            "gave 2,000,000 rows; the rules ask for at most 1,000,000.",
            "took 10 min 00 s; the rules allow 5 min 00 s.",
            "email is null in 20% of rows (2 of 10), where the rules allow 5%",
            "was 50 h 00 min old; the rules allow 26 h 00 min.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "5000 | datasets: [{match: orders, mute: true}] | 0",
        "5000 | datasets: [{match: nightly, mute: [volume]}] | 0",
        "5000 | datasets: [{match: orders, mute: SCHEMA}] | 1",
        "5000 | datasets: [{match: '*', mute: true}, {match: /lake/gold/orders/, mute: false}] | 1",
        "5000 | holidays: [2026-03-30] | 0",
        "5000 | holidays: [2026-03-29] | 1",
        "7200 | # nothing yet | 1",
        "7200 | datasets: [{match: orders, sensitivity: low}] | 0",
        "8200 | datasets: [{match: orders, sensitivity: normal}] | 0",
        "8200 | datasets: [{match: orders, sensitivity: High}] | 1"
      })
  void mutesWidensAndNarrows(long rows, String text, int exitCode) throws IOException {
    assertThat(lastNightGives(rows).check("--rules", rules(text)).exitCode()).isEqualTo(exitCode);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "minRow: 5 | unknown key 'minRow'; the nearest is minRows",
        "mute: [VOLUMES] | the nearest is VOLUME",
        "minRows: 1.000 | minRows must be a whole number such as 10000, not '1.000'",
        "minRows: | minRows must be a whole number",
        "maxAge: 26 | maxAge must be a time with its unit",
        "maxNulls: {email: 0.5} | email must be a percentage",
        "match: other | match is given twice",
        "sensitivity: *x | in quotes"
      })
  void aMistakeGetsItsLine(String line, String words) throws IOException {
    Invocation check =
        lastNightGives(1).check("--rules", rules("datasets:", "  - match: orders", "    " + line));

    assertThat(check.err()).contains("rules.yml, line 3: ", words);
    assertThat(check.exitCode()).isEqualTo(2);
  }

  @Test
  void saysWhenARuleCanNeverApply() throws IOException {
    Path rules =
        rules(
            "datasets:",
            "- {match: ordres, minRows: 1}",
            "- {match: orders, maxNulls: {email: 0}}");

    assertThat(lastNightGives(10_000).check("--rules", rules).err())
        .contains("'ordres' matches nothing", "limits nulls in email, but no event counts them");
  }

  @Test
  void readsAFileSavedOnWindows() throws IOException {
    Path rules =
        Files.writeString(
            folder.resolve("rules.yml"),
            "\uFEFFdatasets:\r\n- match: orders\r\n  mute: yes\r\n",
            StandardCharsets.UTF_16LE);

    assertThat(lastNightGives(0).check("--rules", rules).exitCode()).isZero();
  }

  @Test
  void mergesAnchorsUnderARulesOwnKeys() throws IOException {
    Path rules =
        rules(
            "datasets:",
            "- &gold {match: customers, minRows: 1000, maxRows: 2000}",
            "- &tiny {match: regions, minRows: 7}",
            "- {<<: *gold, match: others}\n".repeat(100),
            "- {<<: [*gold, *tiny], match: orders, max_rows: 9000}");

    assertThat(lastNightGives(10).check("--rules", rules).out()).contains("at least 1,000.");
    assertThat(lastNightGives(10_000).check("--rules", rules).out()).contains("at most 9,000.");
  }

  @Test
  void refusesAliasesThatNestWithoutBound() throws IOException {
    StringBuilder laughs = new StringBuilder("datasets:\n- &a0 {match: orders}\n");
    for (int level = 1; level < 40; level++) {
      laughs.append("- &a" + level + " {<<: [*a" + (level - 1) + ", *a" + (level - 1) + "]}\n");
    }

    Invocation nested = lastNightGives(1).check("--rules", rules(laughs.toString()));
    Invocation circular = lastNightGives(1).check("--rules", rules("datasets: [&a {<<: *a}]"));

    assertThat(nested.err()).contains("rules.yml, line ", "aliases repeat more than");
    assertThat(circular.err()).contains("line 1: an anchor contains itself");
    assertThat(nested.exitCode()).isEqualTo(circular.exitCode()).isEqualTo(2);
  }
}
