package dev.ballast.migration.harness;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.springframework.util.FileSystemUtils;

/** Compiles the beans of a guide. Their sources stay under {@code target/rows}, for whoever looks into a failure. */
final class Compiler {

    private Compiler() {}

    static ClassLoader compile(String page, List<Subject> subjects) throws IOException {
        Path folder = Path.of("target", "rows", page.replace(".md", ""));
        FileSystemUtils.deleteRecursively(folder);
        Files.createDirectories(folder);
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-parameters", "-d", folder.toString()));
        for (Subject subject : subjects) {
            arguments.add(Files.writeString(folder.resolve(subject.className() + ".java"), subject.source())
                    .toString());
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new)) != 0) {
            throw new AssertionError("The code in " + page + " does not compile:\n" + errors);
        }
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Compiler.class.getClassLoader());
    }
}
