package io.emberline.it.harness;

import java.util.Comparator;
import org.junit.jupiter.api.ClassDescriptor;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.commons.support.AnnotationSupport;

/** Puts the classes that ask for the same Spark side by side, so that they share one context. */
public final class BySettings implements ClassOrderer {
  @Override
  public void orderClasses(ClassOrdererContext context) {
    context
        .getClassDescriptors()
        .sort(
            Comparator.comparing(BySettings::settings)
                .thenComparing(type -> type.getTestClass().getName()));
  }

  private static String settings(ClassDescriptor type) {
    return AnnotationSupport.findAnnotatedFieldValues(
            type.getTestClass(), RegisterExtension.class, SparkApp.class)
        .toString();
  }
}
