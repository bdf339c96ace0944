package io.emberline.settings.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads {@code openlineage.yml}, keeping each scalar as written, so that 007 stays 007. */
final class YamlFile {
  private static final Logger LOG = LoggerFactory.getLogger(Settings.class);

  /** Knows nulls and merges, but no numbers, dates or booleans. */
  private static final class TextResolver extends Resolver {
    @Override
    protected void addImplicitResolvers() {
      addImplicitResolver(Tag.MERGE, MERGE, "<");
      addImplicitResolver(Tag.NULL, NULL, "~nN\0");
      addImplicitResolver(Tag.NULL, EMPTY, null);
    }
  }

  private YamlFile() {}

  /** Returns the file's settings, or warns and returns none. */
  static Tree read(Path file) {
    String reason;
    try (InputStream in = Files.newInputStream(file)) {
      Iterator<Object> documents = yaml().loadAll(in).iterator();
      Object root = documents.hasNext() ? documents.next() : null;
      Tree tree = new Tree();
      if (root == null || root instanceof Map) {
        tree.put("", root);
        return tree;
      }
      reason = "expected lines of 'key: value'";
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the line, which may hold a password.
      String problem = String.valueOf(e.getProblem()).replaceAll("(alias|handle|tag):? .*", "$1");
      String begun = e.getContextMark() == null ? "" : line(e.getContextMark()) + e.getContext();
      reason = line(e.getProblemMark()) + problem + (begun.isEmpty() ? "" : "; " + begun);
    } catch (IOException | YAMLException e) {
      boolean undecodable = e.getCause() instanceof CharacterCodingException;
      reason = undecodable ? "save it as UTF-8, or UTF-16 with a byte-order mark" : e.toString();
    } catch (IllegalArgumentException | ClassCastException e) { // its message may quote a value
      reason = "an anchor contains itself, or a value does not fit its tag";
    }
    LOG.warn("Ignoring the settings in {}: {}", file, reason);
    return new Tree();
  }

  private static Yaml yaml() {
    LoaderOptions loading = new LoaderOptions();
    DumperOptions dumping = new DumperOptions();
    return new Yaml(
        new SafeConstructor(loading),
        new Representer(dumping),
        dumping,
        loading,
        new TextResolver());
  }

  private static String line(@Nullable Mark mark) {
    return mark == null ? "" : "line " + (mark.getLine() + 1) + ": ";
  }
}
