package io.emberline.it.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;

/** Rows, bytes and files: as an event states them, or as they are on disk. Null is absent. */
public final class Figures {
  public static final Figures NONE = new Figures(null, null, null);

  public final Long rows;
  public final Long bytes;
  public final Long files;

  private Figures(Long rows, Long bytes, Long files) {
    this.rows = rows;
    this.bytes = bytes;
    this.files = files;
  }

  public static Figures of(long rows, long bytes, long files) {
    return new Figures(rows, bytes, files);
  }

  public static Figures rowsOnly(long rows) {
    return new Figures(rows, null, null);
  }

  public static Figures in(JsonNode statistics) {
    Function<String, Long> figure =
        key -> statistics.has(key) ? statistics.get(key).asLong() : null;
    return new Figures(figure.apply("rowCount"), figure.apply("size"), figure.apply("fileCount"));
  }

  /** Measures Parquet files without Spark, taking the rows from their footers. */
  public static Figures onDisk(String path) {
    return ofParquet(dataFiles(path));
  }

  /** Measures files of any format, whose rows the test knows. */
  public static Figures onDisk(String path, long rows) {
    return ofFiles(dataFiles(path), rows);
  }

  public static Figures ofParquet(Collection<Path> files) {
    return ofFiles(files, files.stream().mapToLong(Figures::rowsInFooter).sum());
  }

  private static Figures ofFiles(Collection<Path> files, long rows) {
    return of(rows, files.stream().mapToLong(file -> file.toFile().length()).sum(), files.size());
  }

  /** Lists the files at or below a path, without those that Spark hides. */
  public static Set<Path> dataFiles(String path) {
    Path root = Paths.get(path);
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile)
          .filter(file -> !("/" + root.relativize(file)).matches(".*/[._].*"))
          .collect(Collectors.toCollection(TreeSet::new));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long rowsInFooter(Path file) {
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(file.toUri());
    try (ParquetFileReader reader =
        ParquetFileReader.open(HadoopInputFile.fromPath(path, Hadoop.CONF))) {
      return reader.getRecordCount();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Figures plus(Figures other) {
    return of(rows + other.rows, bytes + other.bytes, files + other.files);
  }

  public Figures withoutRows() {
    return new Figures(null, bytes, files);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Figures && toString().equals(other.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return "{rows=" + rows + ", bytes=" + bytes + ", files=" + files + "}";
  }

  private static final class Hadoop {
    static final Configuration CONF = new Configuration();
  }
}
