package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.ValueRange;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that the rest of Ballast knows of one policy: its settings, their validation, its stage, its meters and its status. There is
 * one instance of each subclass. It holds no state; what the methods of a dependency share is a {@link SharedState}.
 *
 * <p>Unless it says otherwise, a method here is called only for the methods and dependencies that use the policy.
 */
public abstract class Policy implements Layer {

    private final List<SettingGroup> groups;
    private final Setting<Boolean> enabled;

    /** The first group names the policy, and gains the setting {@code enabled}. */
    protected Policy(SettingGroup... groups) {
        this(false, groups);
    }

    /** The same for a policy that may have to be switched on or off at start-up. */
    protected Policy(boolean switchedAtStartUp, SettingGroup... groups) {
        this.groups = List.of(groups);
        Setting<Boolean> flag = groups[0].perMethod("enabled", ValueRange.FLAG, true, "Whether this policy applies.");
        enabled = switchedAtStartUp ? groups[0].startUpOnly(flag) : flag;
    }

    /** The first segment of its properties. */
    public final String name() {
        return groups.get(0).name();
    }

    public final List<SettingGroup> settingGroups() {
        return groups;
    }

    public final List<Setting<?>> settings() {
        return groups.stream().flatMap(group -> group.settings().stream()).toList();
    }

    public final Setting<Boolean> enabled() {
        return enabled;
    }

    /**
     * The setting that an annotation's attribute or a guard's option of this name stands for, if any. For the retry
     * policy, {@code maxAttempts} is {@code retry.max-attempts} and {@code budgetRatio} is {@code budget.ratio}.
     */
    public final @Nullable Setting<?> settingFor(String attribute) {
        String key = attribute.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
        return settings().stream()
                .filter(each -> each.name().equals(name() + "." + key)
                        || each.name().replace('.', '-').equals(key))
                .findFirst()
                .orElse(null);
    }

    /** Settings of other policies that the endpoint should show wherever this one is used. */
    public List<Setting<?>> borrowedSettings() {
        return List.of();
    }

    /** Whether another of its settings has taken this one's place, so that the endpoint should not show it. */
    public boolean isReplaced(Setting<?> setting, Settings settings) {
        return false;
    }

    /** Adds the cause and the fix of each impossible combination of settings. Their ranges have been checked. */
    public void validate(ResolvedMethod method, List<String> problems) {}

    /** The same, once all methods have added to the dependency's shared settings. It is called for every method. */
    public void validateWithDependency(ResolvedMethod method, Settings shared, List<String> problems) {}

    /** Whether it counts an attempt until the work really ends, and so needs to learn of that end. */
    protected boolean boundsWork() {
        return false;
    }

    protected abstract Stage stage(MethodContext method, Stage next);

    /** Null if it cannot be observed. For a method that observes it, only this and the validation are called. */
    public @Nullable ObserveMode observeMode() {
        return null;
    }

    /** Adds a dependency's meters. It is called again whenever the dependency gains a method or other settings. */
    public void addMeters(DependencyState dependency, MeterSink meters) {}

    /** Adds to a dependency's {@code state} in the endpoint and in the dashboard's data. */
    public void addStatus(DependencyState dependency, StatusSink status) {}

    /** Adds to a method's entry in the endpoint. */
    public void addMethodStatus(Pipeline<?> method, StatusSink status) {}

    /** Forgets the dependency's failures, because an operator says that it has recovered, or switches the policy off. */
    public void resetByOperator(DependencyState dependency) {}

    /** Called as a drill starts to inject failures. The result runs at its end, to take back what they taught. */
    public Runnable prepareForDrill(DependencyState dependency) {
        return () -> resetByOperator(dependency);
    }

    @Override
    public final Stage wrap(MethodContext method, Stage next) {
        if (method.observes(this)) {
            return Objects.requireNonNull(observeMode()).layer().wrap(method, next);
        }
        return method.uses(this) ? stage(method, next) : next;
    }

    @Override
    public final String toString() {
        return name();
    }
}
