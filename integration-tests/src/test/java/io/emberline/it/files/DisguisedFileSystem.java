package io.emberline.it.files;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local disk under any scheme and authority. It opens no connection. */
public final class DisguisedFileSystem extends RawLocalFileSystem {
  private URI root;

  @Override
  public void initialize(URI uri, Configuration conf) throws IOException {
    root = URI.create(uri.getScheme() + "://" + uri.getRawAuthority());
    super.initialize(uri, conf);
  }

  @Override
  public URI getUri() {
    return root != null ? root : super.getUri();
  }

  @Override
  protected void checkPath(Path path) {}

  /** The local status would parse its path again as a local one to find the owner. */
  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus local = super.getFileStatus(path);
    return new FileStatus(
        local.getLen(),
        local.isDirectory(),
        1,
        local.getBlockSize(),
        local.getModificationTime(),
        makeQualified(path));
  }
}
