package dev.ballast.resilience.spring.internal.config.properties;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * The keys under {@code resilience}, as they were written. Boot's binder cannot serve here: it splits a map's key at each
 * dot or underscore, and keeps {@code paymentApi} from a file apart from {@code PAYMENTAPI} in the environment.
 */
final class WrittenKeys {
    private static final String PREFIX = "resilience";
    private static final Pattern INDEX = Pattern.compile("(?:\\[(\\d{1,6})]|[_.](\\d{1,6})_?)$");
    // YAML reads the key "on" as a boolean.
    private static final Pattern YAML_ON = Pattern.compile("(?i)(?<=retry)(?:\\[true]|\\.true)$");

    private final Map<String, Key> keys = new LinkedHashMap<>();
    private final List<PropertySource<?>> sources = new ArrayList<>();
    private final List<PropertySource<?>> unlisted = new ArrayList<>();
    // By the uniform name of their key.
    private final Map<String, String> problems = new LinkedHashMap<>();
    private final Environment environment;

    WrittenKeys(ConfigurableEnvironment environment) {
        this.environment = environment;
        environment.getPropertySources().forEach(this::read);
    }

    /** The earlier keys, except for those with these uniform names, which are as in the later ones. */
    WrittenKeys(WrittenKeys earlier, Set<String> names, WrittenKeys later) {
        environment = later.environment;
        sources.addAll(later.sources);
        unlisted.addAll(later.unlisted);
        copy(earlier, name -> !names.contains(name));
        copy(later, names::contains);
    }

    private void copy(WrittenKeys from, Predicate<String> wanted) {
        from.keys.forEach((name, key) -> {
            if (wanted.test(name)) {
                keys.put(name, key);
                problems.compute(name, (same, none) -> from.problems.get(name));
            }
        });
    }

    /** The uniform names of the keys that only one of the two has, or that have different values. */
    Set<String> differencesFrom(WrittenKeys other) {
        Set<String> names = new TreeSet<>(keys.keySet());
        names.addAll(other.keys.keySet());
        names.removeIf(name -> Objects.equals(comparable(name), other.comparable(name)));
        return names;
    }

    private @Nullable String comparable(String uniform) {
        Key key = keys.get(uniform);
        return key == null ? null : key.comparable();
    }

    /** By its uniform name. */
    @Nullable
    Key get(String uniform) {
        return keys.get(uniform);
    }

    /** Keys that would not do what they seem to, whatever their values. */
    List<String> problems() {
        return List.copyOf(problems.values());
    }

    Collection<Key> all() {
        return keys.values();
    }

    /** A quick way to pass over the many dependencies and methods that have no properties. */
    boolean anyUnder(String prefix) {
        String uniform = RelaxedNames.uniform(prefix);
        return !unlisted.isEmpty() || keys.keySet().stream().anyMatch(key -> key.startsWith(uniform));
    }

    /** From the first property source that has it, in any spelling. */
    @Nullable
    Key find(String name) {
        Key key = keys.get(RelaxedNames.uniform(name));
        for (PropertySource<?> source : unlisted) {
            Object value = source.getProperty(name);
            if (value != null && (key == null || sources.indexOf(source) < sources.indexOf(key.source()))) {
                return key(name, name, source, new TreeMap<>(Map.of(0, text(value))));
            }
        }
        return key;
    }

    private void read(PropertySource<?> source) {
        if (source instanceof SystemEnvironmentPropertySource variables) {
            prefixOf(variables).ifPresent(prefix -> read(withoutPrefix(variables, prefix + "_")));
        }
        sources.add(source);
        if (source instanceof CompositePropertySource composite) {
            composite.getPropertySources().forEach(this::read);
        } else if (source instanceof EnumerablePropertySource<?> listed) {
            for (String name : listed.getPropertyNames()) {
                if (isOurs(name)) {
                    add(name, source);
                }
            }
        } else if (mayHoldKeys(source)) {
            unlisted.add(source);
        }
    }

    /** By reflection, because Boot 3 and Boot 4 declare the method in different interfaces. */
    private static Optional<String> prefixOf(SystemEnvironmentPropertySource variables) {
        Method getter = ReflectionUtils.findMethod(variables.getClass(), "getPrefix");
        if (getter == null) {
            return Optional.empty();
        }
        ReflectionUtils.makeAccessible(getter);
        return Optional.ofNullable(ReflectionUtils.invokeMethod(getter, variables))
                .map(Object::toString);
    }

    /** The variables that begin with the application's environment prefix, under the rest of their names. */
    private static PropertySource<?> withoutPrefix(SystemEnvironmentPropertySource variables, String prefix) {
        Map<String, Object> stripped = new LinkedHashMap<>();
        variables.getSource().forEach((name, value) -> {
            if (StringUtils.startsWithIgnoreCase(name, prefix)) {
                stripped.put(name.substring(prefix.length()), value);
            }
        });
        return new SystemEnvironmentPropertySource(variables.getName(), stripped);
    }

    private void add(String written, PropertySource<?> source) {
        Matcher index = INDEX.matcher(written);
        boolean indexed = index.find();
        int position = indexed ? Integer.parseInt(Objects.requireNonNullElse(index.group(1), index.group(2))) : 0;
        String name = YAML_ON.matcher(indexed ? written.substring(0, index.start()) : written)
                .replaceFirst(".on");
        Key key =
                keys.computeIfAbsent(RelaxedNames.uniform(name), unused -> key(name, written, source, new TreeMap<>()));
        if (key.source() == source) {
            String value = text(source.getProperty(written));
            String earlier = key.elements().putIfAbsent(position, value);
            if (earlier != null && !earlier.equals(value)) {
                problems.put(
                        RelaxedNames.uniform(name),
                        key.name() + " and " + written + " are one property, but have different values. Remove one.");
            }
        }
    }

    private Key key(String name, String written, PropertySource<?> source, SortedMap<Integer, String> elements) {
        Supplier<String> resolve = () -> environment.resolveRequiredPlaceholders(String.join(",", elements.values()));
        return new Key(name, written, source, elements, SingletonSupplier.of(resolve));
    }

    private static String text(@Nullable Object value) {
        return value instanceof Collection<?> elements
                ? StringUtils.collectionToCommaDelimitedString(elements)
                : Objects.toString(value, "");
    }

    private static boolean isOurs(String name) {
        return name.length() > PREFIX.length()
                && name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
                && "._[".indexOf(name.charAt(PREFIX.length())) >= 0;
    }

    private static boolean mayHoldKeys(PropertySource<?> source) {
        return !(source instanceof PropertySource.StubPropertySource)
                && !source.getName().equals("random")
                && !ConfigurationPropertySources.isAttachedConfigurationPropertySource(source);
    }

    /**
     * One key, with its one value or the elements of its list.
     *
     * @param name the key without an index
     * @param written the key of the first element, exactly as its source has it
     * @param resolved the text with its placeholders as they were when it was first asked for. It throws {@link
     *     IllegalArgumentException} for one that is not set.
     */
    record Key(
            String name,
            String written,
            PropertySource<?> source,
            SortedMap<Integer, String> elements,
            Supplier<String> resolved) {

        /** The same text for as long as nobody changes the value. */
        String comparable() {
            try {
                return text().contains("${random.") ? text() : resolved.get().strip();
            } catch (IllegalArgumentException unresolved) {
                return text();
            }
        }

        String text() {
            return String.join(",", elements.values());
        }

        /** Whether it is written as an environment variable, which cannot show a name's case or punctuation. */
        boolean isVariable() {
            return !name.contains(".");
        }

        /** A source with this key alone, for Boot's binder. That is stricter than Ballast about where the dots are. */
        @Nullable
        ConfigurationPropertySource asBootSeesIt() {
            Map<String, Object> alone = Map.of(written, text());
            return ConfigurationPropertySource.from(
                    source instanceof SystemEnvironmentPropertySource
                            ? new SystemEnvironmentPropertySource(source.getName(), alone)
                            : new MapPropertySource(source.getName(), alone));
        }
    }
}
