package io.emberline.transports.testing;

import io.openlineage.client.OpenLineage;
import io.openlineage.client.transports.EventTransformer;
import java.util.Map;

/** Hides each job's name, and fails on the job "poison". */
public final class Anonymiser implements EventTransformer {
  @Override
  public void initialize(Map<String, String> properties) {
    if (properties.containsKey("broken")) {
      throw new AssertionError("cannot start");
    }
  }

  @Override
  public OpenLineage.RunEvent transform(OpenLineage.RunEvent event) {
    String name = event.getJob().getName();
    if (name.equals("poison")) {
      throw new IllegalStateException("cannot hide " + name);
    }
    OpenLineage model = new OpenLineage(event.getProducer());
    return model
        .newRunEventBuilder()
        .eventType(event.getEventType())
        .eventTime(event.getEventTime())
        .run(event.getRun())
        .job(model.newJobBuilder().namespace("sales").name("hidden-" + name.length()).build())
        .build();
  }
}
