package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.fallback.Fallback;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * The breakers of one application. It keeps 500 ids, besides those that settings name and the methods of Feign clients.
 *
 * <p>A breaker's pipeline is built at the end of the start-up, when all customizers and annotations are known, or as soon
 * as it is created after that. If annotations have brought its dependency, that waits for its first call, which never
 * comes where they stand on the client itself.
 */
public final class BreakerRegistry {

    static final int MAX_IDS = 500;

    private final Engine engine;
    private final BreakerDeclarations declarations;
    private final Map<String, BreakerName> names = new ConcurrentHashMap<>();
    // The engine's spelling of each dependency that has a breaker's pipeline, and the id's.
    private final Map<String, String> declared = new ConcurrentHashMap<>();
    private final Set<String> ownDependencies = ConcurrentHashMap.newKeySet();
    private final Set<String> feignIds = ConcurrentHashMap.newKeySet();
    private final List<LazyPipeline<?>> waiting = new ArrayList<>();
    private final ReentrantLock lock = new ReentrantLock();
    private boolean started;
    private volatile boolean reportedFull;

    public BreakerRegistry(Engine engine, BreakerDeclarations declarations) {
        this.engine = engine;
        this.declarations = declarations;
    }

    public Engine engine() {
        return engine;
    }

    public BreakerDeclarations declarations() {
        return declarations;
    }

    /** Gives an id another meaning than the dependency of that name. */
    public void define(String id, BreakerName name) {
        feignIds.add(id);
        names.put(id, name);
    }

    /** {@link BreakerName#OTHERS} for an id beyond the bound. */
    BreakerName nameOf(String id) {
        BreakerName known = names.get(id);
        if (known != null) {
            return known;
        }
        if (names.size() - feignIds.size() < MAX_IDS || declarations.hasSettings(id)) {
            return names.computeIfAbsent(id, BreakerName::of);
        }
        if (!reportedFull && declarations.enabled()) {
            reportedFull = true;
            engine.findings()
                    .report(new Finding(
                            "too-many-breakers",
                            BreakerName.OTHERS.dependency(),
                            BreakerName.OTHERS.place(),
                            "The application has used " + MAX_IDS + " ids of breakers. Further ids get only the default"
                                    + " time limit and their fallbacks.",
                            "Use one id for each dependency, not for each value."));
        }
        return BreakerName.OTHERS;
    }

    /** Throws if one of the ids is in use, since its configuration would no longer take effect. */
    void requireUnused(String... ids) {
        for (String id : ids) {
            if (declared.containsValue(id)) {
                throw new IllegalStateException(
                        "The breaker '" + id + "' is already in use. Configure it in a Customizer bean.");
            }
        }
    }

    /** Builds the pipeline of a new breaker, now or at the end of the start-up. */
    void created(LazyPipeline<?> pipeline) {
        if (!declarations.enabled()) {
            return;
        }
        lock.lock();
        try {
            if (!started) {
                waiting.add(pipeline);
                return;
            }
        } finally {
            lock.unlock();
        }
        buildUnlessAnnotated(pipeline);
    }

    /** Ends the start-up, and returns what must stop it. */
    List<String> start() {
        List<LazyPipeline<?>> pipelines;
        lock.lock();
        try {
            started = true;
            pipelines = List.copyOf(waiting);
            waiting.clear();
        } finally {
            lock.unlock();
        }
        List<String> problems = new ArrayList<>();
        for (LazyPipeline<?> pipeline : pipelines) {
            try {
                buildUnlessAnnotated(pipeline);
            } catch (InvalidSettingsException invalid) {
                problems.addAll(invalid.problems());
            }
        }
        return problems;
    }

    /** The mistakes that a breaker of this name would have under those settings. */
    List<String> problemsOf(BreakerName name, SettingsSource settings) {
        return engine.problemsOf(
                declarations
                        .of(name, spellingOf(name), BreakerUse.REACTIVE, BreakerTarget.INSTANCE, BreakerTarget.INSTANCE)
                        .apply(settings),
                settings);
    }

    /** Lists a route's breaker before its first request. The pipeline that serves it will take over the row. */
    public Pipeline<?> showRoute(String id) {
        return pipeline(nameOf(id), BreakerUse.ROUTE, BreakerTarget.INSTANCE, BreakerTarget.INSTANCE);
    }

    <I> Pipeline<I> pipeline(BreakerName name, BreakerUse use, CallTarget<I> target, Fallback<I> fallback) {
        String dependency = spellingOf(name);
        Function<SettingsSource, MethodDeclaration<I>> declaring =
                declarations.of(name, dependency, use, target, fallback);
        InvalidSettingsException.throwIfAny(engine.problemsOf(declaring.apply(engine.settings())));
        if (engine.dependency(dependency) == null) {
            ownDependencies.add(dependency);
        }
        Pipeline<I> pipeline = engine.pipeline(declaring);
        declared.putIfAbsent(dependency, name.dependency());
        if (use == BreakerUse.ROUTE && declarations.has(HedgePolicy.HEDGE, name, engine.settings())) {
            pipeline.report(
                    "route-not-hedged",
                    "It lists hedge, but two attempts of a gateway's route cannot run at once, so none is hedged.",
                    "Remove hedge from its policies.");
        }
        return pipeline;
    }

    private void buildUnlessAnnotated(LazyPipeline<?> pipeline) {
        BreakerName name = pipeline.name();
        if (name.feignMethod() != null) {
            // Whether this one method has annotations is known to the scan of Feign's clients.
            return;
        }
        String dependency = spellingOf(name);
        if (engine.dependency(dependency) == null || ownDependencies.contains(dependency)) {
            pipeline.get();
        } else {
            InvalidSettingsException.throwIfAny(problemsOf(name, engine.settings()));
        }
    }

    /** An id joins a dependency that is spelt otherwise, but not another id: 10.0.1.11 is not 10.0.11.1. */
    private String spellingOf(BreakerName name) {
        String id = name.dependency();
        if (engine.dependency(id) != null) {
            return id;
        }
        String known = ListedPolicies.spellingIn(engine, id);
        return declared.getOrDefault(known, id).equals(id) || declarations.hasSettings(id) ? known : id;
    }
}
