package io.emberline.agent.internal.stages.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The bounded summaries against the same figures computed from every task. */
class SketchesTest {
  @Property(tries = 60, seed = "1")
  void quantilesAreWithinOnePercent(
      @ForAll @IntRange(min = 1, max = 5_000) int count, @ForAll long seed) {
    Random random = new Random(seed);
    long[] values = new long[count];
    Arrays.setAll(values, i -> (long) Math.exp(random.nextDouble() * 25));
    Distribution distribution = new Distribution();
    Arrays.stream(values).forEach(distribution::add);
    Arrays.sort(values);

    for (int percent : new int[] {50, 95}) {
      long exact = values[(count * percent + 99) / 100 - 1];
      assertThat(distribution.percentile(percent)).isCloseTo(exact, withinPercentage(1));
    }
  }

  @Property(tries = 60, seed = "2")
  void slicesAreTheMeanNumberOfRunningTasks(
      @ForAll @IntRange(min = 1, max = 3_000) int count, @ForAll long seed) {
    Random random = new Random(seed);
    long[] slotFreeAt = new long[8];
    long[][] tasks = new long[count][];
    BusySlots busySlots = new BusySlots(0);
    for (int i = 0; i < count; i++) {
      long launch = slotFreeAt[i % 8] + random.nextInt(300);
      slotFreeAt[i % 8] = launch + 1 + random.nextInt(random.nextInt(50) == 0 ? 50_000 : 1_000);
      tasks[i] = new long[] {launch, slotFreeAt[i % 8]};
      busySlots.add(launch, slotFreeAt[i % 8]);
    }
    long end = Arrays.stream(slotFreeAt).max().orElseThrow();

    List<Double> slices = busySlots.slices(end, List.of(), Integer.MAX_VALUE);

    assertThat(slices).hasSizeBetween(1, 40);
    double width = (double) end / slices.size();
    for (int i = 0; i < slices.size(); i++) {
      double busy = 0;
      for (long[] task : tasks) {
        busy += Math.max(0, Math.min(task[1], (i + 1) * width) - Math.max(task[0], i * width));
      }
      assertThat(slices.get(i)).isCloseTo(busy / width, within(count <= 256 ? 0.006 : 0.4));
    }
  }
}
