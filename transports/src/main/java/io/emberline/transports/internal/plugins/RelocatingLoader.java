package io.emberline.transports.internal.plugins;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * Loads a plug-in that was compiled against the published openlineage-java, and points it at this
 * jar's relocated copy as if it had been shaded along.
 *
 * <p>It defines its own copy of each class in a jar that is seen to use the library, since the
 * classes of one jar refer to each other. All others come from the parent.
 */
final class RelocatingLoader extends ClassLoader {
  private final Relocation relocation = new Relocation();
  private final Set<String> plugInJars = new HashSet<>();

  RelocatingLoader(ClassLoader parent) {
    super("emberline-plugins", parent);
  }

  /** Loads the class that the user named, whose jar is a plug-in's whatever the class refers to. */
  synchronized Class<?> loadPlugIn(String className) throws ClassNotFoundException {
    String name = relocation.map(className.replace('.', '/')).replace('/', '.');
    URL resource = getResource(fileOf(name));
    if (resource != null && !Relocation.isRelocated(name)) {
      plugInJars.add(jarOf(resource, name));
    }
    return loadClass(name);
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (Relocation.isRelocated(name)) {
      return Class.forName(name, false, RelocatingLoader.class.getClassLoader());
    }
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    URL resource = name.startsWith("java.") ? null : getResource(fileOf(name));
    if (resource == null || resource.getProtocol().equals("jrt")) {
      return super.loadClass(name, resolve);
    }
    try (InputStream in = resource.openStream()) {
      byte[] bytes = in.readAllBytes();
      String jar = jarOf(resource, name);
      if (!plugInJars.contains(jar)
          && !new String(bytes, ISO_8859_1).contains(Relocation.LIBRARY)) {
        return super.loadClass(name, resolve);
      }
      plugInJars.add(jar);
      byte[] relocated = relocate(bytes);
      CodeSource source = new CodeSource(new URL(jar), (Certificate[]) null);
      return defineClass(name, relocated, 0, relocated.length, new ProtectionDomain(source, null));
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private byte[] relocate(byte[] bytes) {
    ClassWriter writer = new ClassWriter(0);
    Remapper remapper =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String internalName) {
            return relocation.map(internalName);
          }
        };
    new ClassReader(bytes).accept(new ClassRemapper(writer, remapper), 0);
    return writer.toByteArray();
  }

  private static String fileOf(String className) {
    return className.replace('.', '/') + ".class";
  }

  /** Returns the address of the jar or the folder that holds a class. */
  private static String jarOf(URL resource, String className) {
    String address = resource.toString();
    if (address.startsWith("jar:")) {
      return address.substring("jar:".length(), address.indexOf("!/"));
    }
    int depth = className.split("\\.", -1).length;
    return address.replaceFirst("(/[^/]*){" + depth + "}$", "/");
  }
}
