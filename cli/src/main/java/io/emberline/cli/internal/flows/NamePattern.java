package io.emberline.cli.internal.flows;

import io.emberline.facets.internal.names.StableNames;
import io.emberline.facets.internal.read.DatasetUse;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A dataset as a user types it: a path, a URL, a table's name or the end of one of them. A star
 * stands for any text, letter case does not matter, and dates and ids fold as they do in names.
 */
public final class NamePattern {
  private final String text;
  private final Pattern whole;
  private final Pattern ending;

  public NamePattern(String typed) {
    text = typed.strip();
    String plain = text.replaceFirst("^file:(?://)?", "").replaceFirst("^s3[an]:", "s3:");
    String regex =
        Arrays.stream(StableNames.fold(plain.replaceFirst("(?<=.)/+$", "")).split("\\*+", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*"));
    int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL;
    whole = Pattern.compile(regex, flags);
    ending = Pattern.compile("(?:.*[/.])?" + regex, flags);
  }

  /** The folded names under which a dataset may be asked for. */
  public static Set<String> namesOf(DatasetUse use) {
    Set<String> names = new LinkedHashSet<>();
    names.add(use.stableName().location());
    names.add(use.stableName().name());
    use.symlinks().forEach(link -> names.add(StableNames.fold(link.name())));
    return names;
  }

  public boolean isWholeOf(Collection<String> names) {
    return names.stream().anyMatch(name -> whole.matcher(name).matches());
  }

  public boolean isEndOf(Collection<String> names) {
    return names.stream().anyMatch(name -> ending.matcher(name).matches());
  }

  @Override
  public String toString() {
    return text;
  }
}
