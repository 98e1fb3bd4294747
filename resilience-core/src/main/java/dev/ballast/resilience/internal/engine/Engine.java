package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.effects.UnseenWriteKeys;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.ledger.observation.Findings;
import dev.ballast.resilience.internal.ledger.observation.ListenerList;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.EngineServices;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.pipeline.Shutdown;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.drill.Drill;
import dev.ballast.resilience.internal.policy.drill.MarkedDrills;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.policy.ratelimit.RateStore;
import dev.ballast.resilience.internal.policy.stale.StaleMemory;
import dev.ballast.resilience.internal.policy.stale.StaleStore;
import dev.ballast.resilience.internal.policy.stale.StaleValues;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.Platform;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything that Ballast knows in one application: at most 1,000 dependencies, listing 1,000 methods of each. */
public final class Engine {

    private static final int MAX_DEPENDENCIES = 1000;
    private static final int MAX_WARNINGS = 64;
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    static final int LEAST_ISOLATED_THREADS = 256;

    private final EngineServices services;
    private final Map<String, RegisteredDependency> dependencies = new ConcurrentHashMap<>();
    // One entry for each type that Ballast's code names.
    private final Map<Class<?>, Supplier<?>> integrations = new ConcurrentHashMap<>();
    private final Set<String> evictedInVain = ConcurrentHashMap.newKeySet();
    private final List<Consumer<DependencyState>> watchers = new CopyOnWriteArrayList<>();
    private final ReentrantLock registering = new ReentrantLock();
    private final MarkedDrills markedDrills = new MarkedDrills();
    private final SettingsReview review;
    private final RuntimeSettings runtime;
    private final boolean timesAttempts;
    private volatile SettingsSource settings;
    private volatile boolean skipsPauses;

    Engine(EngineBuilder from) {
        StaleMemory staleMemory = new StaleMemory(from.staleBytes);
        Ledger ledger = new Ledger(from.platform, from.ledger, from.classifier);
        integrations.put(StaleStore.class, from.staleStore);
        integrations.put(StaleMemory.class, () -> staleMemory);
        services = new EngineServices(
                from.platform,
                from.classifier,
                from.transactions,
                from.identity,
                integrations,
                ledger,
                new ListenerList<>(),
                new Findings(),
                new Shutdown(),
                () -> skipsPauses);
        watchers.add(RateLimitPolicy::join);
        settings = from.settings;
        timesAttempts = from.timesAttempts;
        runtime = new RuntimeSettings(this, from.settings);
        review = new SettingsReview(services.findings(), !from.hasStartUp);
        if (!from.settings.enabled()) {
            UnseenWriteKeys.nothingRetries();
        }
    }

    public static EngineBuilder builder(Platform platform) {
        return new EngineBuilder(platform);
    }

    /** Builds and lists a method's pipeline, or throws {@link InvalidSettingsException}. Follow it with {@link #verify}. */
    public <I> Pipeline<I> pipeline(MethodDeclaration<I> declaration) {
        return pipeline(any -> declaration);
    }

    /**
     * The same for a method whose declaration depends on the settings, and is worked out again when they change. Its
     * names and the shared settings that it declares must stay the same.
     */
    public <I> Pipeline<I> pipeline(Function<SettingsSource, MethodDeclaration<I>> declaring) {
        registering.lock();
        try {
            Function<SettingsSource, ResolvedMethod> resolver =
                    source -> MethodResolver.resolve(declaring.apply(source), source, Settings.NONE);
            ResolvedMethod method = resolver.apply(settings);
            RegisteredDependency entry = entry(method.dependency());
            InvalidSettingsException.throwIfAny(problems(method, entry.state, settings));
            return register(method, resolver, entry);
        } finally {
            registering.unlock();
        }
    }

    /**
     * The same for a guard, which needs no {@link #verify}. One that is refused leaves its dependency as it was.
     *
     * @param origin tells guards without a name apart; null for one that has a name
     * @param fixed values that no property can change
     */
    <I> Pipeline<I> guard(MethodDeclaration<I> declaration, @Nullable Object origin, Settings fixed) {
        registering.lock();
        try {
            RegisteredDependency entry = entry(declaration.dependency());
            String place = declaration.place() + (origin == null ? "" : entry.numberOf(origin));
            Function<SettingsSource, ResolvedMethod> resolver =
                    source -> MethodResolver.resolve(declaration.at(place), source, fixed);
            ResolvedMethod method = resolver.apply(settings);
            InvalidSettingsException.throwIfAny(problems(method, entry.state, settings));
            InvalidSettingsException.throwIfAny(MethodResolver.lateProblems(method, entry.state.settingsWith(method)));
            Pipeline<I> pipeline = register(method, resolver, entry);
            if (origin != null) {
                entry.keepNumberOf(origin);
            }
            return pipeline;
        } finally {
            registering.unlock();
        }
    }

    /** All the mistakes that a method would have if it were declared now. Nothing is registered. */
    public List<String> problemsOf(MethodDeclaration<?> declaration) {
        return problemsOf(declaration, settings);
    }

    /** The same, if these were the settings. */
    public List<String> problemsOf(MethodDeclaration<?> declaration, SettingsSource source) {
        try {
            DependencyState dependency = entry(declaration.dependency()).state;
            ResolvedMethod method = MethodResolver.resolve(declaration, source, Settings.NONE);
            List<String> problems = problems(method, dependency, source);
            return problems.isEmpty()
                    ? MethodResolver.lateProblems(method, dependency.settingsWith(method, dependency.planFor(source)))
                    : problems;
        } catch (InvalidSettingsException invalid) {
            return invalid.problems();
        }
    }

    private List<String> problems(ResolvedMethod method, DependencyState dependency, SettingsSource source) {
        List<String> problems = MethodResolver.problems(method, source);
        problems.addAll(dependency.conflictsWith(method.declaration().settings()));
        problems.addAll(classifierProblems(method.declaration().settings()));
        return method.placed(problems);
    }

    /** What is wrong with the classifier that these settings name, if they name one. */
    public List<String> classifierProblems(Settings settings) {
        String name = settings.find(DependencySettings.CLASSIFIER);
        String problem = name == null ? null : classifier().named().problemWith(name);
        return problem == null ? List.of() : List.of(settings.describe(DependencySettings.CLASSIFIER) + " " + problem);
    }

    private <I> Pipeline<I> register(
            ResolvedMethod method, Function<SettingsSource, ResolvedMethod> resolver, RegisteredDependency entry) {
        Pipeline<I> pipeline = new Pipeline<>(method, resolver, entry.state, Policies.ORDER);
        if (method.terms().idempotency() != null) {
            UnseenWriteKeys.somethingRetries();
        }
        String classifier = method.declaration().settings().find(DependencySettings.CLASSIFIER);
        if (classifier != null) {
            classifier().named().reserve(classifier);
        }
        entry.state.merge(method);
        boolean newlyListed = entry.add(pipeline);
        if (dependencies.put(method.dependency(), entry) == null && entry.state.blocked()) {
            LOG.warn(
                    "Every call is rejected: dependency={} {}",
                    OneLine.of(method.dependency()),
                    OneLine.of(entry.state.settings().describe(DependencySettings.BLOCKED)));
        }
        if (newlyListed) {
            review.gainedMethod(this, method.dependency());
        }
        watchers.forEach(watcher -> watcher.accept(entry.state));
        return pipeline;
    }

    /**
     * Throws {@link InvalidSettingsException} for the mistakes that show only once all methods are known, and reports the
     * settings that have no effect.
     */
    public void verify() {
        registering.lock();
        try {
            review.begin(this);
        } finally {
            registering.unlock();
        }
        InvalidSettingsException.throwIfAny(dependencies().stream()
                .flatMap(dependency -> pipelines(dependency.name()).stream())
                .flatMap(pipeline -> lateProblems(pipeline).stream())
                .toList());
    }

    /** One method's mistakes of those that {@link #verify} looks for. */
    public static List<String> lateProblems(Pipeline<?> pipeline) {
        return MethodResolver.lateProblems(
                pipeline.resolved(), pipeline.dependency().settings());
    }

    /** Tells of each known dependency now, and of a dependency again whenever it gains a method or its settings change. */
    public void watch(Consumer<DependencyState> watcher) {
        registering.lock();
        try {
            watchers.add(watcher);
            dependencies().forEach(watcher);
        } finally {
            registering.unlock();
        }
    }

    /** By name. */
    public List<DependencyState> dependencies() {
        return new TreeMap<>(dependencies)
                .values().stream().map(entry -> entry.state).toList();
    }

    public @Nullable DependencyState dependency(String name) {
        RegisteredDependency entry = dependencies.get(name);
        return entry == null ? null : entry.state;
    }

    public List<Pipeline<?>> pipelines(String dependency) {
        RegisteredDependency entry = dependencies.get(dependency);
        return entry == null ? List.of() : entry.listed();
    }

    public Platform platform() {
        return services.platform();
    }

    public Ledger ledger() {
        return services.ledger();
    }

    public ListenerList<CallListener> listeners() {
        return services.listeners();
    }

    public Findings findings() {
        return services.findings();
    }

    public MarkedDrills markedDrills() {
        return markedDrills;
    }

    /** Ends every drill, marked or not. */
    public void endDrills() {
        markedDrills.endAll();
        dependencies.values().forEach(entry -> Drill.set(entry.state, null));
    }

    public Shutdown shutdown() {
        return services.shutdown();
    }

    public Classifier classifier() {
        return services.classifier();
    }

    /** Keeps something of the application's for code that has only the engine, as a guard does. */
    public <T> void addIntegration(Class<T> type, Supplier<? extends @Nullable T> source) {
        integrations.put(type, source);
    }

    public <T> @Nullable T integration(Class<T> type) {
        return services.integration(type);
    }

    /** Notes a degradation in the scope, if there is one, and in the ledger. */
    public void degraded(@Nullable Scope scope, Degradation degradation) {
        services.degraded(scope, degradation, platform().clock().nanoTime());
    }

    /** The programmatic API on this engine. */
    public Ballast ballast() {
        return new EngineBallast(this);
    }

    /** For tests: retries follow at once. */
    public void skipPauses(boolean skip) {
        skipsPauses = skip;
    }

    /** For tests: every policy, stale value, drill and the ledger start afresh, with no override. Counters only grow. */
    public void reset() {
        runtime.dropOverrides();
        endDrills();
        for (RegisteredDependency entry : dependencies.values()) {
            entry.state.resetPolicies();
            entry.state.counters().forgetTimes();
            entry.staleValues(null).forEach(StaleValues::evictAll);
        }
        RateStore rates = integration(RateStore.class);
        if (rates != null) {
            rates.startAfresh();
        }
        ledger().reset();
    }

    /** Of one method, or of all if that is null. */
    List<StaleValues> staleValues(String dependency, @Nullable String method) {
        RegisteredDependency entry = dependencies.get(dependency);
        List<StaleValues> found = entry == null ? List.of() : entry.staleValues(method);
        String place = method == null ? dependency : dependency + "." + method;
        if (found.isEmpty() && enabled() && evictedInVain.size() < MAX_WARNINGS && evictedInVain.add(place)) {
            LOG.warn("Nothing was evicted, since '{}' keeps no stale values. Check the name.", OneLine.of(place));
        }
        return found;
    }

    /** Those in force, overrides included. */
    public SettingsSource settings() {
        return settings;
    }

    /** The way to change settings while the application runs. */
    public RuntimeSettings runtimeSettings() {
        return runtime;
    }

    /** Puts the settings in force for all methods, or throws {@link InvalidSettingsException} and changes nothing. */
    void change(SettingsSource next) {
        registering.lock();
        try {
            SettingsChange change = new SettingsChange(dependencies.values(), next);
            settings = next;
            List<DependencyState> changed = change.apply();
            review.settingsChanged(this, changed);
            changed.forEach(dependency -> watchers.forEach(watcher -> watcher.accept(dependency)));
        } finally {
            registering.unlock();
        }
    }

    /** Throws as {@link #change} would, and changes nothing. */
    void check(SettingsSource next) {
        registering.lock();
        try {
            new SettingsChange(dependencies.values(), next);
        } finally {
            registering.unlock();
        }
    }

    boolean enabled() {
        return settings.enabled();
    }

    private RegisteredDependency entry(String name) {
        RegisteredDependency known = dependencies.get(name);
        if (known != null) {
            return known;
        }
        if (name.isBlank() || dependencies.size() >= MAX_DEPENDENCIES) {
            throw new InvalidSettingsException(List.of(
                    name.isBlank()
                            ? "A dependency's name is blank. Give it one."
                            : "'" + name + "' is one dependency more than " + MAX_DEPENDENCIES
                                    + ". Use keys rather than a name for each value."));
        }
        DependencyState state = new DependencyState(
                name,
                services,
                settings,
                shared -> Math.max(LEAST_ISOLATED_THREADS, shared.get(BulkheadPolicy.MAX_CONCURRENT)));
        if (timesAttempts) {
            state.counters().timeAttempts();
        }
        return new RegisteredDependency(state);
    }
}
