package io.emberline.it.cluster;

import io.emberline.it.harness.Figures;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;

/** What a remote file system really holds, measured without Spark. */
final class Listing {
  private Listing() {}

  /** Measures the Parquet files below a folder, without those that Spark hides. */
  static Figures parquet(Configuration conf, String folder) {
    Path root = new Path(folder);
    Figures total = Figures.of(0, 0, 0);
    try {
      RemoteIterator<LocatedFileStatus> files = root.getFileSystem(conf).listFiles(root, true);
      while (files.hasNext()) {
        LocatedFileStatus file = files.next();
        if (!file.getPath().toString().substring(folder.length()).matches(".*/[._].*")) {
          try (ParquetFileReader reader =
              ParquetFileReader.open(HadoopInputFile.fromStatus(file, conf))) {
            total = total.plus(Figures.of(reader.getRecordCount(), file.getLen(), 1));
          }
        }
      }
      return total;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
