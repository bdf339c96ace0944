package io.emberline.cli.internal.check;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import io.emberline.cli.internal.flows.Flow;
import io.emberline.cli.internal.flows.SchemaChanges;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.runs.internal.model.Column;
import java.util.ArrayList;
import java.util.List;

/** Tells when a dataset's columns differ from those of the round before. */
final class SchemaWatch implements Watch {
  private static final int MOST_NAMED = 8;

  /** A change that has been told this often is a habit, as of a wider export each Sunday. */
  private static final int MOST_REPEATS = 2;

  private final PerFlow<List<List<Column>>> lastSeen = new PerFlow<>();
  private final Multiset<List<Object>> told = HashMultiset.create();

  @Override
  public void judge(Verdict verdict) {
    if (verdict.turn().isBackfill()) {
      return;
    }
    for (Flow flow : verdict.round().flows()) {
      List<List<Column>> now = flow.schemas();
      if (now.isEmpty() || verdict.round().isOwnInput(flow)) {
        continue;
      }
      List<List<Column>> before = lastSeen.of(flow, ArrayList::new);
      // Several steps may write their own schemas under one folded name, in any order.
      if (!before.isEmpty() && !before.contains(now.get(now.size() - 1))) {
        tell(
            verdict,
            flow,
            SchemaChanges.between(before.get(before.size() - 1), now.get(now.size() - 1)));
      }
      before.clear();
      before.addAll(now);
    }
  }

  private void tell(Verdict verdict, Flow flow, List<String> changes) {
    if (changes.isEmpty() || told.add(List.of(flow.dataset(), changes), 1) >= MOST_REPEATS) {
      return;
    }
    String message =
        Wording.name(flow)
            + " has other columns than in the run before: "
            + String.join(", ", Iterables.limit(changes, MOST_NAMED))
            + (changes.size() > MOST_NAMED
                ? " and " + (changes.size() - MOST_NAMED) + " more."
                : ".");
    verdict.raise(verdict.alert(AlertKind.SCHEMA, flow, message));
  }
}
