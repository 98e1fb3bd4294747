package dev.ballast.resilience.manual.properties;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The ways in which people write the same properties. */
enum Notation {
    PROPERTIES,
    CAMEL_CASE,
    YAML,
    /** As in {@code RESILIENCE_SHEDDING_MAXCONCURRENT}, with a variable for each element of a list. */
    VARIABLES,
    /** As in {@code RESILIENCE_SHEDDING_MAX_CONCURRENT}. */
    VARIABLES_WITH_UNDERSCORES;

    private static final Pattern DASH = Pattern.compile("-(\\w)");

    /** Each value is a string, or a list of strings. */
    Configuration write(Map<String, Object> properties) {
        return switch (this) {
            case PROPERTIES -> lines(properties, key -> key);
            case CAMEL_CASE ->
                lines(
                        properties,
                        key -> DASH.matcher(key)
                                .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT)));
            case YAML -> Configuration.file("yaml", yaml(properties, ""));
            case VARIABLES -> variables(indexed(properties), "");
            case VARIABLES_WITH_UNDERSCORES -> variables(properties, "_");
        };
    }

    private static Configuration lines(Map<String, Object> properties, Function<String, String> spelling) {
        StringBuilder text = new StringBuilder();
        properties.forEach((key, value) -> text.append(spelling.apply(key) + "=" + joined(value) + "\n"));
        return Configuration.file("properties", text.toString());
    }

    /** One level for each part of a key, and nothing in quotes. */
    private static String yaml(Map<String, Object> properties, String indent) {
        StringBuilder text = new StringBuilder();
        Map<String, Map<String, Object>> sections = new TreeMap<>();
        properties.forEach((key, value) -> {
            String[] parts = key.split("\\.", 2);
            if (parts.length == 2) {
                sections.computeIfAbsent(parts[0], heading -> new TreeMap<>()).put(parts[1], value);
            } else if (value instanceof List<?> elements) {
                text.append(indent + key + ":\n");
                elements.forEach(element -> text.append(indent + "  - " + element + "\n"));
            } else {
                text.append(indent + key + ": " + value + "\n");
            }
        });
        sections.forEach((heading, below) -> text.append(indent + heading + ":\n" + yaml(below, indent + "  ")));
        return text.toString();
    }

    private static Configuration variables(Map<String, Object> properties, String forDash) {
        Map<String, Object> variables = new TreeMap<>();
        properties.forEach((key, value) ->
                variables.put(key.replace("-", forDash).replace('.', '_').toUpperCase(Locale.ROOT), joined(value)));
        return new Configuration("properties", "", variables);
    }

    private static Map<String, Object> indexed(Map<String, Object> properties) {
        Map<String, Object> indexed = new TreeMap<>();
        properties.forEach((key, value) -> {
            if (value instanceof List<?> elements) {
                IntStream.range(0, elements.size()).forEach(i -> indexed.put(key + "." + i, elements.get(i)));
            } else {
                indexed.put(key, value);
            }
        });
        return indexed;
    }

    static String joined(Object value) {
        return value instanceof List<?> elements
                ? elements.stream().map(Object::toString).collect(Collectors.joining(", "))
                : value.toString();
    }
}
