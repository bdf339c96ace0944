package io.emberline.cli.internal.rules;

import io.emberline.cli.internal.flows.NamePattern;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What history cannot know, as a rules file states it. */
public final class Rules {
  public static final Rules NONE = new Rules(Map.of(), Set.of());

  private final Map<NamePattern, DatasetRule> datasets;
  private final Set<LocalDate> holidays;

  Rules(Map<NamePattern, DatasetRule> datasets, Set<LocalDate> holidays) {
    this.datasets = datasets;
    this.holidays = holidays;
  }

  /** All that is stated of the dataset or application with these names. Later rules win. */
  public DatasetRule of(Collection<String> names) {
    DatasetRule merged = DatasetRule.NONE;
    for (Map.Entry<NamePattern, DatasetRule> rule : datasets.entrySet()) {
      if (rule.getKey().isEndOf(names)) {
        merged = merged.under(rule.getValue());
      }
    }
    return merged;
  }

  public boolean isHoliday(LocalDate day) {
    return holidays.contains(day);
  }

  /** The patterns that match none of these names, and so are probably mistyped. */
  public List<String> unmatched(Collection<String> names) {
    return datasets.keySet().stream()
        .filter(pattern -> !pattern.isEndOf(names))
        .map(NamePattern::toString)
        .collect(Collectors.toList());
  }
}
