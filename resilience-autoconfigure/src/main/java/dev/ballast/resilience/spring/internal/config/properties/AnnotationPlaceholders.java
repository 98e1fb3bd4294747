package dev.ballast.resilience.spring.internal.config.properties;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.springframework.core.env.Environment;

/** The placeholders in annotations, which are read once. It holds one entry for each attribute that has one. */
public final class AnnotationPlaceholders {

    private final Environment environment;
    private final Set<Use> uses = ConcurrentHashMap.newKeySet();

    public AnnotationPlaceholders(Environment environment) {
        this.environment = environment;
    }

    /** Notes what the attribute's text stands for now. */
    public void remember(String place, String attribute, String text) {
        uses.removeIf(use -> use.place.equals(place) && use.attribute.equals(attribute));
        uses.add(new Use(place, attribute, text, environment.resolvePlaceholders(text)));
    }

    /** For each method, the attributes that would now be read otherwise. */
    public Map<String, List<String>> changed() {
        return uses.stream()
                .filter(use -> !use.text.contains("${random.")
                        && !environment.resolvePlaceholders(use.text).equals(use.value))
                .collect(Collectors.groupingBy(
                        Use::place, TreeMap::new, Collectors.mapping(Use::attribute, Collectors.toList())));
    }

    private record Use(String place, String attribute, String text, String value) {}
}
