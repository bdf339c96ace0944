package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The sources and the sink of a streaming query, from how its progress reports describe them. */
final class StreamOutline {
  private static final Pattern PATH = Pattern.compile("^\\w+(?:Source|Sink)\\[(.+)]$");

  /** The folders from which the query takes its files. */
  final List<URI> folders = new ArrayList<>();

  /** The sink, if it is written by Spark's file writer and so is in no batch's plan. */
  @Nullable LoggedUse fileSink;

  private final UseTally reads = new UseTally();
  private final UseTally writes = new UseTally();

  /**
   * @param descriptions those of the sources, then that of the sink; none if no batch ended well
   */
  StreamOutline(List<String> descriptions, LoggedContext context) {
    if (descriptions.isEmpty()) {
      reads.add(LoggedUse.unknown(Loss.NO_LOGGED_BATCH.of()).build(), null);
      return;
    }
    for (String description : descriptions.subList(0, descriptions.size() - 1)) {
      LoggedUse source = useOf(description, context);
      Optional.ofNullable(source.location()).ifPresent(folders::add);
      reads.add(source, null);
    }
    LoggedUse sink = useOf(descriptions.get(descriptions.size() - 1), context);
    writes.add(sink, null);
    fileSink = sink.location() == null ? null : sink;
  }

  private static LoggedUse useOf(String description, LoggedContext context) {
    // Only the kind is quoted, since a description may hold options.
    String kind = description.split("[^\\w.]", 2)[0].replaceFirst(".*\\.", "");
    LoggedPlace place = new LoggedPlace(context, LoggedEndpoint.Kind.STREAM, kind, description);
    LoggedUse use = context.ask(place.at(place.find(PATH)));
    return use != null ? use : LoggedUse.unknown(Loss.NO_LOGGED_STREAM.of(kind)).build();
  }

  Footprint summary(Problems problems) {
    UseTally naming = writes.datasets().isEmpty() ? reads : writes;
    return UseTally.summary("", reads, writes, problems, false)
        .jobSuffix(JobNames.ofDatasets(naming.datasets()))
        .build();
  }
}
