package io.emberline.agent.internal.input.log.files;

import java.io.BufferedInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec$;
import org.jspecify.annotations.Nullable;

/** One file of an event log, perhaps inside the zip archive that a history server hands out. */
final class LogPart implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int BUFFER_BYTES = 1 << 16;

  private final URI file;
  private final @Nullable String zipEntry;
  final long modifiedMillis;

  LogPart(Path file, @Nullable String zipEntry, long modifiedMillis) {
    this.file = file.toUri();
    this.zipEntry = zipEntry;
    this.modifiedMillis = modifiedMillis;
  }

  /** Leaves local checksum files aside, since they refuse a log that has grown or been cut. */
  static FileSystem fileSystemOf(Path path, Configuration hadoop) throws IOException {
    FileSystem system = path.getFileSystem(hadoop);
    return system instanceof LocalFileSystem ? ((LocalFileSystem) system).getRaw() : system;
  }

  String path() {
    return new Path(file) + (zipEntry == null ? "" : "/" + zipEntry);
  }

  String name() {
    return path().substring(path().lastIndexOf('/') + 1);
  }

  String folder() {
    return path().substring(0, path().lastIndexOf('/'));
  }

  /** Opens the text. As for Spark, the ending of the name says how it is compressed. */
  InputStream open(Configuration hadoop) throws IOException {
    Path path = new Path(file);
    InputStream stored = fileSystemOf(path, hadoop).open(path);
    try {
      InputStream buffered = new BufferedInputStream(stored, BUFFER_BYTES);
      return decompressed(zipEntry == null ? buffered : entryOf(new ZipInputStream(buffered)));
    } catch (IOException | RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  private InputStream entryOf(ZipInputStream archive) throws IOException {
    for (ZipEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
      if (entry.getName().equals(zipEntry)) {
        return archive;
      }
    }
    throw new FileNotFoundException(path());
  }

  private InputStream decompressed(InputStream stored) throws IOException {
    String name = name().replaceFirst("(\\.inprogress|\\.compact)+$", "");
    String ending = name.substring(name.lastIndexOf('.') + 1);
    switch (ending) {
      case "gz":
        return new GZIPInputStream(stored, BUFFER_BYTES);
      case "lz4":
      case "lzf":
      case "snappy":
      case "zstd":
      case "zst":
        return CompressionCodec$.MODULE$
            .createCodec(new SparkConf(false), ending.equals("zst") ? "zstd" : ending)
            .compressedContinuousInputStream(stored);
      default:
        return stored;
    }
  }
}
