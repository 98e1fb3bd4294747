package dev.ballast.resilience.internal.settings;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The settings under one heading of the properties, such as {@code breaker}. It is filled while its owner's class loads. */
public final class SettingGroup {

    private final String name;
    private final String description;
    private final List<Setting<?>> settings = new CopyOnWriteArrayList<>();

    /** The name is empty for the settings that stand directly below a dependency. */
    public SettingGroup(String name, String description) {
        this.name = name;
        this.description = description;
    }

    /** Declares a setting in which the methods of a dependency may differ. */
    public <T> Setting<T> perMethod(String key, ValueRange<T> range, @Nullable T builtIn, String meaning) {
        return add(key, false, range, builtIn, meaning);
    }

    /** Declares a setting that has one value for all methods of a dependency. */
    public <T> Setting<T> shared(String key, ValueRange<T> range, @Nullable T builtIn, String meaning) {
        return add(key, true, range, builtIn, meaning);
    }

    /** Marks a setting that has just been declared as one that cannot change while the application runs. Keep the result. */
    public <T> Setting<T> startUpOnly(Setting<T> declared) {
        Setting<T> marked = new Setting<>(
                declared.name(), declared.shared(), true, declared.range(), declared.builtIn(), declared.description());
        settings.set(settings.indexOf(declared), marked);
        return marked;
    }

    public String name() {
        return name;
    }

    public String description() {
        return description;
    }

    public List<Setting<?>> settings() {
        return List.copyOf(settings);
    }

    private <T> Setting<T> add(String key, boolean shared, ValueRange<T> range, @Nullable T builtIn, String meaning) {
        Setting<T> setting =
                new Setting<>(name.isEmpty() ? key : name + "." + key, shared, false, range, builtIn, meaning);
        settings.add(setting);
        return setting;
    }
}
