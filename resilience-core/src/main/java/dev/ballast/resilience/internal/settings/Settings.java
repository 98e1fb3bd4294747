package dev.ballast.resilience.internal.settings;

import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Values that somebody chose, each with where it came from. Whatever is not among them has its built-in default. */
public final class Settings {

    public static final Settings NONE = new Settings(Map.of());
    public static final String BUILT_IN = "built-in default";

    private final Map<Setting<?>, Chosen> chosen;

    private Settings(Map<Setting<?>, Chosen> chosen) {
        this.chosen = chosen;
    }

    /** The source is a full property name, or an annotation and its method. {@link #problems()} checks the value. */
    public Settings with(Setting<?> setting, Object value, String source) {
        Map<Setting<?>, Chosen> more = new LinkedHashMap<>(chosen);
        more.put(setting, new Chosen(value, source));
        return new Settings(more);
    }

    public <T> Settings with(Setting<T> setting, T value) {
        return with(setting, Objects.requireNonNull(value, setting.name()), "code");
    }

    /** These values, and those below wherever these have none. */
    public Settings over(Settings below) {
        Map<Setting<?>, Chosen> merged = new LinkedHashMap<>(below.chosen);
        merged.putAll(chosen);
        return new Settings(merged);
    }

    public Settings only(Predicate<Setting<?>> wanted) {
        Map<Setting<?>, Chosen> kept = new LinkedHashMap<>(chosen);
        kept.keySet().removeIf(wanted.negate());
        return new Settings(kept);
    }

    public Set<Setting<?>> chosen() {
        return Collections.unmodifiableSet(chosen.keySet());
    }

    /** For a setting that may have no value at all. */
    @SuppressWarnings("unchecked") // Values are checked against their setting before a policy reads them.
    public <T> @Nullable T find(Setting<T> setting) {
        Chosen value = chosen.get(setting);
        return value == null ? setting.builtIn() : (T) value.value();
    }

    public <T> T get(Setting<T> setting) {
        return Objects.requireNonNull(find(setting), setting.name());
    }

    /** {@link Nanos#FOREVER} if there is no value. */
    public long nanos(Setting<Duration> setting) {
        return Nanos.of(find(setting));
    }

    public String source(Setting<?> setting) {
        Chosen value = chosen.get(setting);
        return value == null ? BUILT_IN : value.source();
    }

    /** Whether both were written in one place: on one annotation or guard, or at one level of the properties. */
    public boolean chosenTogether(Setting<?> one, Setting<?> other) {
        return chosen.containsKey(one)
                && chosen.containsKey(other)
                && place(one).equals(place(other));
    }

    /** The value as people write it, such as {@code 250ms}; empty if there is none. */
    public String text(Setting<?> setting) {
        return format(find(setting));
    }

    /** A sentence for each value that is out of its range. */
    public List<String> problems() {
        return chosen.entrySet().stream()
                .filter(entry -> !entry.getKey().accepts(entry.getValue().value()))
                .map(entry -> describe(entry.getKey()) + " is not valid. Use "
                        + entry.getKey().expected() + ".")
                .toList();
    }

    /** The name, the value and its source. */
    public String describe(Setting<?> setting) {
        return setting + " = " + text(setting) + " (" + source(setting) + ")";
    }

    /** Any value of a setting, as people write it. */
    public static String format(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Settings::format).collect(Collectors.joining(", "));
        }
        if (value instanceof Duration duration) {
            return text(duration);
        }
        return value instanceof Class<?> type ? type.getName() : Objects.toString(value, "");
    }

    /** Whether the two have the same values from the same sources. */
    public boolean isSameAs(Settings other) {
        return chosen.equals(other.chosen);
    }

    /** The source, less the setting's own name at the end of a property's, however that is spelt. */
    private String place(Setting<?> setting) {
        String source = lettersAndDigits(source(setting));
        String name = lettersAndDigits(setting.name());
        return source.endsWith(name) ? source.substring(0, source.length() - name.length()) : source;
    }

    private static String lettersAndDigits(String text) {
        return text.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
    }

    private static String text(Duration duration) {
        long seconds = duration.toSeconds();
        if (duration.toNanosPart() != 0) {
            return duration.toNanosPart() % 1_000_000 == 0 ? duration.toMillis() + "ms" : duration.toString();
        }
        if (seconds == 0 || seconds % 60 != 0) {
            return seconds + "s";
        }
        return seconds % 3600 == 0 ? duration.toHours() + "h" : duration.toMinutes() + "m";
    }

    private record Chosen(Object value, String source) {}
}
