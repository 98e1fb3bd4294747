package dev.ballast.resilience.spring.internal.config.properties;

import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** The settings that properties gave at one time; the bean has those of the start-up. A value that cannot be read is left out, and kept as a problem. */
public final class PropertySettings implements SettingsSource {
    static final String ENABLED = "resilience.enabled";
    static final String DEFAULTS = "resilience.defaults.";
    static final String DEPENDENCIES = "resilience.dependencies";

    private final @Nullable ClassLoader loader;
    private final WrittenKeys keys;
    private final Set<String> problems = new CopyOnWriteArraySet<>();
    private final boolean enabled;
    private final Settings defaults;

    public PropertySettings(ConfigurableEnvironment environment, @Nullable ClassLoader loader) {
        this(new WrittenKeys(environment), isEnabled(environment), loader);
    }

    private PropertySettings(WrittenKeys keys, boolean enabled, @Nullable ClassLoader loader) {
        this.loader = loader;
        this.keys = keys;
        this.enabled = enabled;
        this.defaults = under(DEFAULTS);
    }

    PropertySettings withKeys(WrittenKeys other) {
        return new PropertySettings(other, enabled, loader);
    }

    /** Accepts only true and false. {@code @ConditionalOnProperty} takes anything else, such as "off", for true. */
    private static boolean isEnabled(Environment environment) {
        String text = environment.getProperty(ENABLED, "true");
        // Spaces around "true" are harmless, but the condition would take "false " for true as well.
        boolean on = text.strip().equalsIgnoreCase("true");
        InvalidSettingsException.require(
                on || text.equalsIgnoreCase("false"),
                ENABLED,
                '"' + text + '"',
                "true or false, without quotes or spaces");
        return on;
    }

    @Override
    public boolean enabled() {
        return enabled;
    }

    @Override
    public Settings defaults() {
        return defaults;
    }

    @Override
    public Settings dependency(String dependency) {
        return under(prefix(dependency));
    }

    @Override
    public Settings method(String dependency, String method) {
        return under(prefix(dependency) + "methods." + method + ".");
    }

    /** Every value that is unreadable or out of range, whether or not a method uses it. */
    public List<String> problems() {
        problems.addAll(keys.problems());
        problems.addAll(defaults.problems());
        for (WrittenKeys.Key key : keys.all()) {
            Setting<?> setting = DependencyKey.settingOf(key.name());
            if (setting != null) {
                problems.addAll(with(Settings.NONE, setting, key).problems());
            }
        }
        return List.copyOf(problems);
    }

    /** Each value that is written for the setting, at any level and whether or not a method uses it. */
    public List<Settings> everyValueOf(Setting<?> setting) {
        return Stream.concat(
                        Stream.of(defaults.only(setting::equals)),
                        keys.all().stream()
                                .filter(key -> enabled && setting.equals(DependencyKey.settingOf(key.name())))
                                .map(key -> with(Settings.NONE, setting, key)))
                .filter(value -> !value.chosen().isEmpty())
                .toList();
    }

    /** Whether the key is written, in any spelling. */
    public boolean has(String key) {
        return keys.find(key) != null;
    }

    WrittenKeys keys() {
        return keys;
    }

    static String prefix(String dependency) {
        return DEPENDENCIES + (dependency.matches("[\\w-]+") ? "." + dependency : "[" + dependency + "]") + ".";
    }

    private Settings under(String prefix) {
        Settings settings = Settings.NONE;
        if (enabled && keys.anyUnder(prefix)) {
            for (Setting<?> setting : Policies.SETTINGS) {
                WrittenKeys.Key key = keys.find(prefix + setting.name());
                settings = key == null ? settings : with(settings, setting, key);
            }
        }
        return settings;
    }

    Settings with(Settings settings, Setting<?> setting, WrittenKeys.Key key) {
        String text = key.text();
        try {
            text = key.resolved().get().strip();
            if (!setting.list() && key.elements().size() > 1) {
                throw new IllegalArgumentException("It is a list. Use " + setting.expected() + ".");
            }
            return text.isEmpty() && !setting.list()
                    ? settings
                    : settings.with(setting, SettingValueParser.parse(text, setting, loader), key.name());
        } catch (IllegalArgumentException e) {
            problems.add(SettingValueParser.problem(key.name(), text, e));
            return settings;
        }
    }
}
