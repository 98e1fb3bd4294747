package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.ledger.observation.DependencyCounters;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One named dependency: its shared settings, the live state of its policies, and its counters. */
public final class DependencyState {

    private final String name;
    private final EngineServices services;
    private final DependencyCounters counters = new DependencyCounters();
    private final Set<Policy> used = ConcurrentHashMap.newKeySet();
    // One entry for each constant of that type.
    private final Map<SharedState<?>, SharedState.Holder<?>> states = new ConcurrentHashMap<>();
    private final ObservedPolicies observed = new ObservedPolicies(this);
    private final IsolatedPoolShare isolated;

    private final DependencyState original;
    private final @Nullable ShadowState shadow;
    private Settings declared = Settings.NONE;
    private volatile SharedPlan plan;
    private volatile boolean blocked;
    private volatile @Nullable InjectedFault fault;
    private volatile @Nullable DrillReach reached;

    /** The function gives the most threads of the isolated pool that the dependency may have, from its settings. */
    public DependencyState(
            String name, EngineServices services, SettingsSource source, ToIntFunction<Settings> isolatedThreads) {
        this.name = name;
        this.services = services;
        plan = new SharedPlan(this, source, declared);
        blocked = plan.settings().get(DependencySettings.BLOCKED);
        isolated = new IsolatedPoolShare(services.platform().isolated(), () -> isolatedThreads.applyAsInt(settings()));
        original = this;
        shadow = null;
    }

    /** The shadow of the plan's dependency, for a marked drill. */
    DependencyState(SharedPlan of, ShadowState shadow, EngineServices services) {
        original = of.dependency;
        name = original.name;
        this.services = services;
        this.shadow = shadow;
        plan = new SharedPlan(this, of);
        isolated = original.isolated.another();
        used.addAll(original.used);
        observed.add(original.observed.all());
    }

    /** Whether this is not the dependency itself, but its stand-in for the requests of a marked drill. */
    public boolean isShadow() {
        return shadow != null;
    }

    @Nullable
    ShadowState shadow() {
        return shadow;
    }

    /** The dependency that this is the shadow of, or else itself. */
    public DependencyState original() {
        return original;
    }

    /** A sentence for each shared setting that a method declares otherwise than an earlier one. */
    public synchronized List<String> conflictsWith(Settings method) {
        return method.only(Setting::shared).chosen().stream()
                .filter(setting ->
                        declared.chosen().contains(setting) && !alike(declared.find(setting), method.find(setting)))
                .map(setting -> "The methods of '" + name + "' share one value, but " + declared.describe(setting)
                        + " differs from " + method.describe(setting)
                        + ". Set it in one place, or name two dependencies.")
                .toList();
    }

    /** The shared settings that {@link #merge} would lead to. */
    public Settings settingsWith(ResolvedMethod method) {
        return settingsWith(method, plan);
    }

    /** The same under a plan that need not be in force. */
    public synchronized Settings settingsWith(ResolvedMethod method, SharedPlan under) {
        return under.with(declared.over(method.declaration().settings().only(Setting::shared)));
    }

    /** Adds the policies and the shared settings of a method that is valid and has no {@linkplain #conflictsWith conflict}. */
    public synchronized void merge(ResolvedMethod method) {
        Settings before = settings();
        declared = declared.over(method.declaration().settings().only(Setting::shared));
        plan.declare(declared);
        used.addAll(method.policies());
        observed.add(method.observed());
        states.forEach((state, holder) -> {
            if (state.differs(before, settings())) {
                holder.reset();
            }
        });
    }

    /** The shared settings that another source would give. Nothing changes until {@link #switchTo}. */
    public synchronized SharedPlan planFor(SettingsSource source) {
        return new SharedPlan(this, source, declared);
    }

    /** Lets each state follow its methods, where all of them switch between enforcing and observing. */
    public void planMoves(SharedPlan next, Set<Policy> policies, Set<Policy> onlyObserved) {
        Set<TwinStates<?>> enforcedBefore = TwinStates.ofAll(used);
        Set<TwinStates<?>> observedBefore = TwinStates.ofAll(observed.all());
        Set<TwinStates<?>> enforcedAfter = TwinStates.ofAll(policies);
        Set<TwinStates<?>> observedAfter = TwinStates.ofAll(onlyObserved);
        for (TwinStates<?> twins : enforcedBefore) {
            if (!observedBefore.contains(twins) && !enforcedAfter.contains(twins) && observedAfter.contains(twins)) {
                twins.move(next, true);
            }
        }
        for (TwinStates<?> twins : observedBefore) {
            if (!enforcedBefore.contains(twins) && !observedAfter.contains(twins) && enforcedAfter.contains(twins)) {
                twins.move(next, false);
            }
        }
    }

    /**
     * Puts the plan in force, and carries the state of each policy over to it. Call it under the engine's lock.
     *
     * @param policies those that its methods use from now on
     * @param onlyObserved those that they observe
     */
    public void switchTo(SharedPlan next, Set<Policy> policies, Set<Policy> onlyObserved) {
        Runnable handover = next.handOver(states);
        plan = next;
        handover.run();
        blocked = next.settings().get(DependencySettings.BLOCKED);
        observed.switchTo(onlyObserved);
        used.addAll(policies);
        for (Policy policy : used) {
            if (!policies.contains(policy)) {
                used.remove(policy);
                // No call would ever close a breaker that is switched off while open, and its meter would stay up.
                policy.resetByOperator(this);
            }
        }
    }

    public String name() {
        return name;
    }

    /** The effective shared settings. */
    public Settings settings() {
        return plan.settings();
    }

    public boolean blocked() {
        return original.blocked;
    }

    /** Whether any of its methods enforces the policy. Ask this before asking for a policy's state. */
    public boolean uses(Policy policy) {
        return used.contains(policy);
    }

    public ObservedPolicies observed() {
        return observed;
    }

    public DependencyCounters counters() {
        return counters;
    }

    public EngineServices services() {
        return services;
    }

    public Clock clock() {
        return services.platform().clock();
    }

    /** Its share of the threads for work that leaves the caller's thread. It rejects a task when they are in use. */
    public IsolatedPoolShare isolated() {
        return isolated;
    }

    /** The latest fault that a drill has injected. It may have run out. */
    public @Nullable InjectedFault fault() {
        return shadow == null ? fault : shadow.faultOn(original);
    }

    public void setFault(@Nullable InjectedFault next) {
        fault = next;
    }

    public boolean drillRunning(long now) {
        InjectedFault latest = fault();
        return latest != null && latest.running(now);
    }

    /** Whether a drill runs on it, or on a dependency inside its calls whose failures have reached it. */
    public boolean underDrill(long now) {
        return drillReach(now) != null;
    }

    @Nullable
    DrillReach drillReach(long now) {
        InjectedFault own = fault();
        if (own != null && own.running(now)) {
            return new DrillReach(this, own);
        }
        DrillReach latest = reached;
        return latest != null && latest.lasts(now) ? latest : null;
    }

    void reachedBy(DrillReach reach) {
        reached = reach;
    }

    /** Starts every policy afresh. */
    public void resetPolicies() {
        states.values().forEach(SharedState.Holder::reset);
    }

    @SuppressWarnings("unchecked") // A holder is stored under the declaration whose factory it calls.
    <S> SharedState.Holder<S> holder(SharedState<S> state) {
        return (SharedState.Holder<S>) states.computeIfAbsent(state, key -> newHolder(state));
    }

    <S> SharedState.Holder<S> newHolder(SharedState<S> state) {
        return new SharedState.Holder<>(() -> state.factory().apply(this));
    }

    SharedPlan plan() {
        return plan;
    }

    private static boolean alike(@Nullable Object one, @Nullable Object other) {
        return one instanceof List<?> list && other instanceof List<?> otherList
                ? Set.copyOf(list).equals(Set.copyOf(otherList))
                : Objects.equals(one, other);
    }

    /** All that the pipeline knows of a drill. */
    public interface InjectedFault {
        boolean running(long now);

        /** Told again and again of each dependency that suffers from it, other than its own. */
        void reaches(DependencyState outer);
    }
}
