package io.emberline.settings.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalPathTest {
  @ParameterizedTest
  @CsvSource({"~, ''", "~/a/e.jsonl, a/e.jsonl", "file:~/e, e", "file://~/e, e"})
  void aTildeIsTheHomeFolder(String text, String below) {
    assertThat(LocalPath.of(text)).hasValue(new File(System.getProperty("user.home"), below));
  }

  @ParameterizedTest
  @CsvSource({
    "file:/a/e, /a/e",
    "FILE:///a/e, /a/e",
    "file://localhost/a/e, /a/e",
    "/a/hdfs:/e, /a/hdfs:/e",
    "a/e, a/e",
    "C:/a, C:/a",
    "events-12:00.jsonl, events-12:00.jsonl"
  })
  void readsLocalPaths(String text, String path) {
    assertThat(LocalPath.of(text)).hasValue(new File(path).getAbsoluteFile());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hdfs:/x",
        "hdfs:///x",
        "hdfs:x/y",
        "S3A:/x",
        "abfss://box@account/x",
        "dbfs:",
        "file:hdfs:/x",
        "~ann/x",
        "$HOME/x",
        "${SPOOL}"
      })
  void refusesWhatWouldMakeAFolderOfAnOddName(String text) {
    assertThat(LocalPath.of(text)).isEmpty();
  }
}
