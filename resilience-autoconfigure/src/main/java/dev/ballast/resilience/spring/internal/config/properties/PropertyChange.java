package dev.ballast.resilience.spring.internal.config.properties;

import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.engine.RuntimeSettings;
import dev.ballast.resilience.internal.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.function.SingletonSupplier;

/** Some keys that the environment has otherwise than the settings in force, and the settings that taking them would give. */
public final class PropertyChange {

    private static final Pattern CREDENTIALS = Pattern.compile("(?<=//)[^/]*@");

    private final PropertySettings before;
    private final PropertySettings after;
    private final Set<String> names;

    private PropertyChange(PropertySettings before, PropertySettings after, Set<String> names) {
        this.before = before;
        this.after = after;
        this.names = names;
    }

    /** Takes only the keys that have these {@linkplain #differences names}. */
    public static PropertyChange of(PropertySettings inForce, Set<String> names, PropertySettings latest) {
        PropertySettings after = inForce.withKeys(new WrittenKeys(inForce.keys(), names, latest.keys()));
        return new PropertyChange(inForce, after, differences(inForce, after));
    }

    /** The keys as the environment has them now. Later changes to it, also of placeholders, do not show in the result. */
    public static PropertySettings read(ConfigurableEnvironment environment, PropertySettings inForce) {
        return freeze(inForce.withKeys(new WrittenKeys(environment)));
    }

    /** Resolves the placeholders of all keys now. */
    public static PropertySettings freeze(PropertySettings settings) {
        settings.keys().all().forEach(WrittenKeys.Key::comparable);
        return settings;
    }

    /** Names for the keys that differ, which are alike for all spellings of a key. */
    public static Set<String> differences(PropertySettings one, PropertySettings other) {
        return one.keys().differencesFrom(other.keys());
    }

    public PropertySettings result() {
        return after;
    }

    /** As for {@link #differences}. */
    public Set<String> names() {
        return names;
    }

    /** As they are written. */
    public List<String> keys() {
        return names.stream().map(name -> key(name).name()).toList();
    }

    /** The keys that cannot change now, and the values that cannot be read or are out of range. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        Supplier<BoundProperties> features = SingletonSupplier.of(() -> {
            BoundProperties all = new BoundProperties();
            all.addAllFeatures();
            return all;
        });
        for (String name : names) {
            WrittenKeys.Key key = key(name);
            Setting<?> setting = DependencyKey.settingAtAnyLevel(key.name());
            if (setting == null ? features.get().reads(key) : setting.startUpOnly()) {
                problems.add(RuntimeSettings.needsRestart(key.name()));
            }
        }
        problems.addAll(after.problems());
        return problems;
    }

    /** A line for the log for each setting. Other keys stay out of it: a stray one may hold a secret. */
    public List<String> describe() {
        return names.stream()
                .filter(name -> DependencyKey.settingAtAnyLevel(key(name).name()) != null)
                .map(name -> OneLine.of("property=" + key(name).name() + " from=" + valueIn(before, name) + " to="
                        + valueIn(after, name) + " source="
                        + CREDENTIALS.matcher(key(name).source().getName()).replaceAll("")))
                .toList();
    }

    private WrittenKeys.Key key(String name) {
        WrittenKeys.Key key = after.keys().get(name);
        return key == null ? Objects.requireNonNull(before.keys().get(name)) : key;
    }

    private static String valueIn(PropertySettings settings, String name) {
        WrittenKeys.Key key = settings.keys().get(name);
        return key == null ? "(unset)" : key.comparable();
    }
}
