package io.emberline.it.cluster;

import java.util.List;
import java.util.Locale;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the scenarios of this package and prints a line for each. An argument selects those that
 * have it as a tag or in their name.
 */
public final class ScenarioRunner implements TestExecutionListener {
  private int passed;
  private int failed;

  public static void main(String[] args) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
    PostDiscoveryFilter selection =
        test -> FilterResult.includedIf(isSelected(test, List.of(args)));
    ScenarioRunner runner = new ScenarioRunner();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectPackage(ScenarioRunner.class.getPackageName()))
                .filters(ClassNameFilter.includeClassNamePatterns(".*Scenarios"))
                .filters(EngineFilter.includeEngines("junit-jupiter"), selection)
                .build(),
            runner);
    System.out.println(runner.passed + " passed, " + runner.failed + " failed");
    System.exit(runner.failed == 0 && runner.passed > 0 ? 0 : 1);
  }

  private static boolean isSelected(TestDescriptor test, List<String> wanted) {
    String name = name(test.getSource().orElse(null)).toLowerCase(Locale.ROOT);
    return wanted.isEmpty()
        || wanted.stream()
            .anyMatch(
                text ->
                    name.contains(text.toLowerCase(Locale.ROOT))
                        || test.getTags().stream().map(TestTag::getName).anyMatch(text::equals));
  }

  private static String name(TestSource source) {
    if (source instanceof MethodSource) {
      MethodSource method = (MethodSource) source;
      return group(method.getJavaClass()) + "." + method.getMethodName();
    }
    return source instanceof ClassSource ? group(((ClassSource) source).getJavaClass()) : "all";
  }

  private static String group(Class<?> scenarios) {
    return scenarios.getSimpleName().replace("Scenarios", "").toLowerCase(Locale.ROOT);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    String name = name(test.getSource().orElse(null));
    if (test.getDisplayName().startsWith("[")) {
      name += " " + test.getDisplayName();
    }
    if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
      failed++;
      System.out.println("FAIL " + name);
      for (Throwable cause = result.getThrowable().orElse(null);
          cause != null;
          cause = cause.getCause()) {
        explain(cause);
      }
    } else if (test.isTest()) {
      passed++;
      System.out.println("ok   " + name);
    }
  }

  private static void explain(Throwable failure) {
    failure.toString().lines().limit(30).forEach(line -> System.out.println("       " + line));
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (frame.getClassName().endsWith("Scenarios")) {
        System.out.println("       at " + frame);
      }
    }
  }
}
