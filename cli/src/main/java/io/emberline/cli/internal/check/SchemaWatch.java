package io.emberline.cli.internal.check;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.emberline.cli.internal.flows.Flow;
import io.emberline.cli.internal.flows.SchemaChanges;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.facets.SchemaField;
import java.util.List;

/** Tells when a dataset's columns differ from those of the round before. */
final class SchemaWatch implements Watch {
  private static final int MOST_NAMED = 8;

  /** Going back within so many rounds is the repair of a fault, and no new one. */
  private static final int ROUNDS_TO_REPAIR = 7;

  /** A change that has been told this often is a habit, as of a wider export each Sunday. */
  private static final int MOST_REPEATS = 2;

  private final PerFlow<Memory> memories = new PerFlow<>();

  private static final class Memory {
    final Multiset<List<String>> told = HashMultiset.create();

    /** Several steps may write their own schemas under one folded name, in any order. */
    List<List<SchemaField>> last = List.of();

    List<SchemaField> beforeChange = List.of();
    int roundsSinceChange;
  }

  @Override
  public void judge(Verdict verdict) {
    for (Flow flow : verdict.round().flows()) {
      List<List<SchemaField>> schemas = flow.schemas();
      if (!schemas.isEmpty() && !verdict.round().isOwnInput(flow) && !verdict.turn().isBackfill()) {
        Memory memory = memories.of(flow, Memory::new);
        List<SchemaField> now = schemas.get(schemas.size() - 1);
        memory.roundsSinceChange++;
        if (!memory.last.isEmpty() && !memory.last.contains(now)) {
          compare(verdict, flow, memory, now);
        }
        memory.last = schemas;
      }
    }
  }

  private static void compare(Verdict verdict, Flow flow, Memory memory, List<SchemaField> now) {
    if (now.equals(memory.beforeChange) && memory.roundsSinceChange <= ROUNDS_TO_REPAIR) {
      memory.beforeChange = List.of();
      return;
    }
    memory.beforeChange = memory.last.get(memory.last.size() - 1);
    memory.roundsSinceChange = 0;
    List<String> changes = SchemaChanges.between(memory.beforeChange, now);
    if (!changes.isEmpty() && memory.told.add(changes, 1) < MOST_REPEATS) {
      String message =
          Wording.name(flow)
              + " has a new schema: "
              + Wording.some(changes, ", ", MOST_NAMED)
              + ".";
      verdict.raise(verdict.alert(AlertKind.SCHEMA, flow, message));
    }
  }
}
