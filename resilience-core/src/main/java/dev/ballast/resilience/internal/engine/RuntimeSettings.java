package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.Registration;
import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Changes the settings of a running engine: its properties, and the overrides above them. A method that throws {@link
 * InvalidSettingsException} has changed nothing. There is at most one override for each dependency and setting.
 */
public final class RuntimeSettings {

    /** The logger of all changes. The manual gives its name. */
    public static final Logger LOG = LoggerFactory.getLogger("dev.ballast.resilience.settings");

    private static final String OVERDUE = "override-overdue";
    private static final long TRY_AGAIN_AFTER = 60 * Nanos.SECOND;

    private final Engine engine;
    private final ReentrantLock changing = new ReentrantLock();
    private final Map<SettingOverride, Registration> timers = new HashMap<>();
    private SettingsSource properties;
    // Oldest first.
    private volatile List<SettingOverride> overrides = List.of();

    RuntimeSettings(Engine engine, SettingsSource properties) {
        this.engine = engine;
        this.properties = properties;
    }

    /** The sentence that refuses a change of this setting or property. */
    public static String needsRestart(String name) {
        return name + " cannot change while the application runs. It takes a property and a restart.";
    }

    /** The caller sees to it that no {@linkplain Setting#startUpOnly start-up setting} differs, and logs the change. */
    public void replaceProperties(SettingsSource next) {
        locked(() -> {
            if (!overrides.isEmpty()) {
                // The overrides will end, and an instance that starts has none.
                engine.check(next);
            }
            engine.change(new OverriddenSettings(next, overrides));
            properties = next;
        });
    }

    /** Takes the place of an earlier override of that setting. The dependency is named as the engine spells it. */
    public void override(String dependency, Setting<?> setting, Object value, Duration duration, String by) {
        if (setting.startUpOnly()) {
            throw new InvalidSettingsException(List.of(needsRestart(setting.name())));
        }
        InvalidSettingsException.throwIfAny(
                Settings.NONE.with(setting, value, SettingOverride.SOURCE).problems());
        Instant until = engine.platform().clock().now().plus(duration);
        SettingOverride added = new SettingOverride(dependency, setting, value, by, until);
        locked(() -> {
            List<SettingOverride> next = without(dependency, setting);
            next.add(added);
            InvalidSettingsException.throwIfAny(SettingEffects.lackOfPolicy(
                    engine.pipelines(dependency), new OverriddenSettings(properties, next), setting));
            putInForce(next);
            endAfter(added, Nanos.of(duration));
            LOG.warn(
                    "Setting overridden: dependency={} setting={} value={} for={} by={}",
                    OneLine.of(dependency),
                    setting,
                    OneLine.of(Settings.format(value)),
                    Settings.format(duration),
                    OneLine.of(by));
        });
    }

    /** Does nothing if there is no such override. */
    public void removeOverride(String dependency, Setting<?> setting, String by) {
        locked(() -> {
            List<SettingOverride> next = without(dependency, setting);
            if (next.size() < overrides.size()) {
                putInForce(next);
                LOG.warn(
                        "Override removed: dependency={} setting={} by={}",
                        OneLine.of(dependency),
                        setting,
                        OneLine.of(by));
            }
        });
    }

    /** Oldest first. */
    public List<SettingOverride> overridesOf(String dependency) {
        return overrides.stream()
                .filter(each -> each.dependency().equals(dependency))
                .toList();
    }

    void dropOverrides() {
        locked(() -> {
            if (!overrides.isEmpty()) {
                putInForce(List.of());
            }
        });
    }

    private void endAfter(SettingOverride override, long nanos) {
        Runnable end = () -> locked(() -> expire(override));
        Registration earlier = timers.put(override, engine.platform().upkeepAfter(nanos, end));
        if (earlier != null) {
            earlier.close();
        }
    }

    private void expire(SettingOverride due) {
        if (!timers.containsKey(due)) {
            return;
        }
        List<SettingOverride> before = overrides;
        try {
            putInForce(thoseThatHold(without(due.dependency(), due.setting()), due.dependency()));
        } catch (InvalidSettingsException needed) {
            engine.findings()
                    .report(new Finding(
                            OVERDUE,
                            due.dependency(),
                            due.setting().name(),
                            "Its override is kept beyond its end, because without it: "
                                    + String.join(" ", needed.problems()),
                            "Set " + due.setting().propertyOf(due.dependency()) + "."));
            endAfter(due, TRY_AGAIN_AFTER);
            return;
        }
        for (SettingOverride ended : before) {
            if (!overrides.contains(ended)) {
                LOG.warn(
                        "Override ended{}: dependency={} setting={}",
                        ended.equals(due) ? "" : " early, as it needs that of " + due.setting(),
                        OneLine.of(ended.dependency()),
                        ended.setting());
            }
        }
    }

    /** An override may be valid only beside one that ends, as a long attempt is beside a long total. It then ends too. */
    private List<SettingOverride> thoseThatHold(List<SettingOverride> remaining, String dependency) {
        if (hold(remaining)) {
            return remaining;
        }
        List<SettingOverride> kept = new ArrayList<>(remaining);
        kept.removeIf(each -> each.dependency().equals(dependency));
        for (SettingOverride each : remaining) {
            if (each.dependency().equals(dependency)) {
                kept.add(each);
                if (!hold(kept)) {
                    kept.remove(each);
                }
            }
        }
        return kept;
    }

    private boolean hold(List<SettingOverride> candidates) {
        try {
            engine.check(new OverriddenSettings(properties, List.copyOf(candidates)));
            return true;
        } catch (InvalidSettingsException invalid) {
            return false;
        }
    }

    private void putInForce(List<SettingOverride> next) {
        List<SettingOverride> fixed = List.copyOf(next);
        engine.change(new OverriddenSettings(properties, fixed));
        overrides = fixed;
        for (SettingOverride timed : List.copyOf(timers.keySet())) {
            if (!fixed.contains(timed)) {
                Objects.requireNonNull(timers.remove(timed)).close();
                engine.findings()
                        .withdraw(OVERDUE, timed.dependency(), timed.setting().name());
            }
        }
    }

    private List<SettingOverride> without(String dependency, Setting<?> setting) {
        List<SettingOverride> rest = new ArrayList<>(overrides);
        rest.removeIf(each -> each.isOf(dependency, setting));
        return rest;
    }

    private void locked(Runnable change) {
        changing.lock();
        try {
            change.run();
        } finally {
            changing.unlock();
        }
    }
}
