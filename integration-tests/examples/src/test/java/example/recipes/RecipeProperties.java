package example.recipes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the properties that a recipe shows, so that its test runs with the same. */
final class RecipeProperties {
    private RecipeProperties() {}

    static Map<String, String> of(String page) {
        Map<String, String> properties = new LinkedHashMap<>();
        try {
            Files.readAllLines(Path.of("../../docs/recipes", page)).stream()
                    .dropWhile(line -> !line.equals("```properties"))
                    .skip(1)
                    .takeWhile(line -> !line.equals("```"))
                    .map(line -> line.split("=", 2))
                    .forEach(pair -> properties.put(pair[0], pair[1]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return properties;
    }

    static String[] asLines(Map<String, String> properties) {
        return properties.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .toArray(String[]::new);
    }
}
