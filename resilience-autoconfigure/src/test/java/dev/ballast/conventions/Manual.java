package dev.ballast.conventions;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the README and the pages under docs say about properties. */
public final class Manual {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([^`]+)` \\| *(?:`([^`]*)`)?[^|]*\\|( yes \\|)?");
    private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```");
    private static final Pattern STARTS_WITH_KEY = Pattern.compile("\\s*(resilience|management)(\\.[\\w.-]+)?[=:]");

    private Manual() {}

    /** A row of the reference. */
    public record Row(String name, String byDefault, boolean shared) {}

    /** A block of configuration. */
    public record Block(String place, String language, String text) {
        @Override
        public String toString() {
            return place;
        }
    }

    /** The settings of a dependency and the properties of the application, by name. */
    public static Map<String, Row> reference() {
        String page = Repository.read(Repository.ROOT.resolve("docs/reference/properties.md"));
        return ROW.matcher(page.substring(page.indexOf("## Settings of a dependency"), page.indexOf("## Edge cases")))
                .results()
                .map(row -> new Row(row.group(1), Objects.toString(row.group(2), ""), row.group(3) != null))
                .collect(Collectors.toMap(Row::name, row -> row));
    }

    /** Those marked as properties or YAML, and any other that begins with a key. */
    public static List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        for (Path page : Repository.pages()) {
            String text = Repository.read(page);
            FENCE.matcher(text).results().forEach(fence -> {
                long line = text.substring(0, fence.start()).lines().count() + 1;
                String language = fence.group(1);
                if (Set.of("properties", "yaml", "yml").contains(language)
                        || STARTS_WITH_KEY.matcher(fence.group(2)).lookingAt()) {
                    blocks.add(new Block(page.getFileName() + ":" + line, language, fence.group(2)));
                }
            });
        }
        return blocks;
    }
}
