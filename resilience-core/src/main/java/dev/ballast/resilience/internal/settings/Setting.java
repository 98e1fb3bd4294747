package dev.ballast.resilience.internal.settings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that can be tuned. This is its only declaration: annotations, guards and properties are read into it, and
 * the IDE's metadata and the manual's reference are generated from it. A {@link SettingGroup} creates it.
 *
 * @param name the property's name below its dependency, such as {@code retry.max-attempts}
 * @param shared whether all methods of a dependency have the same value
 * @param startUpOnly whether it cannot change while the application runs
 * @param builtIn the default; a setting that is a list always has one
 */
public record Setting<T>(
        String name,
        boolean shared,
        boolean startUpOnly,
        ValueRange<T> range,
        @Nullable T builtIn,
        String description) {

    /** The type of the value, or of each element if {@link #list()}. */
    public Class<?> type() {
        return range.type();
    }

    public boolean list() {
        return builtIn instanceof List<?>;
    }

    public String expected() {
        return range.expected();
    }

    /** The full key of its property for one dependency. */
    public String propertyOf(String dependency) {
        return prefixOf(dependency) + name;
    }

    /** The same for one of its methods. */
    public String propertyOf(String dependency, String method) {
        return prefixOf(dependency) + "methods." + method + "." + name;
    }

    private static String prefixOf(String dependency) {
        return "resilience.dependencies" + (dependency.contains(".") ? "[" + dependency + "]" : "." + dependency) + ".";
    }

    @SuppressWarnings("unchecked") // The types were checked just before the cast.
    boolean accepts(Object value) {
        boolean typed = list()
                ? value instanceof List<?> elements && elements.stream().allMatch(type()::isInstance)
                : type().isInstance(value);
        return typed && range.test().test((T) value);
    }

    /** Settings are keys of maps on the path of a failing call, and names are unique. */
    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Setting<?> setting && name.equals(setting.name);
    }

    @Override
    public String toString() {
        return name;
    }
}
