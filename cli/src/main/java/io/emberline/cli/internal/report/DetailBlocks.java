package io.emberline.cli.internal.report;

import io.emberline.facets.internal.read.RunRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The detail of as many runs as there is room for, in blocks that the page reads when asked. */
final class DetailBlocks {
  /** Large enough to compress well, and small enough to be read at once. */
  private static final int BYTES_OF_JSON = 250_000;

  private static final Integer NO_ROOM = -1;

  private final List<RunRecord> runs;
  private final DetailStore store;
  private final List<DataBlock> blocks = new ArrayList<>();

  /** Null for a run whose events have no detail. */
  private final @Nullable Integer[] blockOfRun;

  private long room;

  /** The priority lists positions in the runs. The room is in bytes of the page. */
  DetailBlocks(List<RunRecord> runs, List<Integer> priority, DetailStore store, long room)
      throws IOException {
    this.runs = runs;
    this.store = store;
    this.blockOfRun = new Integer[runs.size()];
    // The table of blocks is compressed too, and never takes more than this.
    this.room = room - 2L * runs.size() - 200;
    List<Integer> batch = new ArrayList<>();
    long batchBytes = 0;
    for (int run : priority) {
      long bytes = store.sizeOf(runs.get(run).id());
      if (bytes > 0) {
        blockOfRun[run] = NO_ROOM;
        batch.add(run);
        batchBytes += bytes;
      }
      if (batchBytes >= BYTES_OF_JSON) {
        addIfItFits(batch);
        batch.clear();
        batchBytes = 0;
      }
    }
    addIfItFits(batch);
    blocks.add(new DataBlock("detailed", json -> json.writeObject(blockOfRun)));
  }

  List<DataBlock> blocks() {
    return blocks;
  }

  long runsLeftOut() {
    return Arrays.stream(blockOfRun).filter(NO_ROOM::equals).count();
  }

  private void addIfItFits(List<Integer> batch) throws IOException {
    if (batch.isEmpty() || room < 0) {
      return;
    }
    int number = blocks.size();
    DataBlock block =
        new DataBlock(
            "details-" + number,
            json -> {
              json.writeStartObject();
              for (int run : batch) {
                json.writeObjectField(Integer.toString(run), store.read(runs.get(run).id()));
              }
              json.writeEndObject();
            });
    room -= block.markup().length();
    if (room >= 0) {
      blocks.add(block);
      batch.forEach(run -> blockOfRun[run] = number);
    }
  }
}
