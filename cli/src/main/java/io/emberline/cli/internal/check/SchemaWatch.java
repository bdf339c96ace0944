package io.emberline.cli.internal.check;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.emberline.cli.internal.flows.Flow;
import io.emberline.cli.internal.flows.SchemaChanges;
import io.emberline.cli.internal.flows.SchemaVersion;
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
      List<SchemaVersion> schemas = flow.schemas();
      if (!schemas.isEmpty() && !verdict.round().isOwnInput(flow) && !verdict.turn().isBackfill()) {
        Memory memory = memories.of(flow, Memory::new);
        memory.roundsSinceChange++;
        for (SchemaVersion schema : schemas) {
          if (!memory.last.contains(schema.columns())) {
            boolean replaces = !memory.last.isEmpty() && schema.equals(Iterables.getLast(schemas));
            verdict
                .newSchemas()
                .put(flow, replaces ? compare(verdict, flow, memory, schema) : schema);
          }
        }
        memory.last = Lists.transform(schemas, SchemaVersion::columns);
      }
    }
  }

  private static SchemaVersion compare(
      Verdict verdict, Flow flow, Memory memory, SchemaVersion now) {
    List<SchemaField> before = memory.last.get(memory.last.size() - 1);
    List<String> changes = SchemaChanges.between(before, now.columns());
    if (now.columns().equals(memory.beforeChange) && memory.roundsSinceChange <= ROUNDS_TO_REPAIR) {
      memory.beforeChange = List.of();
    } else {
      memory.beforeChange = before;
      memory.roundsSinceChange = 0;
      tell(verdict, flow, memory, changes);
    }
    return SchemaVersion.of(now.run(), now.columns(), changes);
  }

  private static void tell(Verdict verdict, Flow flow, Memory memory, List<String> changes) {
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
