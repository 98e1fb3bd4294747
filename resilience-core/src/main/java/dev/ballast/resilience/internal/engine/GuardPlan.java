package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.policy.fallback.Fallback;
import dev.ballast.resilience.internal.policy.fallback.FallbackDeclaration;
import dev.ballast.resilience.internal.policy.stale.StaleDeclaration;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a guard was built from. A driver that core does not know, such as Reactor's, builds its own pipeline from it. */
public final class GuardPlan {

    private final Engine engine;
    private final MethodDeclaration<Object> declaration;
    private final @Nullable Object origin;
    private final Settings fixed;
    // One entry for each kind of driver.
    private final Map<Class<?>, Object> drivers = new ConcurrentHashMap<>();

    /** The origin and the fixed values are as for {@link Engine#guard}. */
    GuardPlan(Engine engine, MethodDeclaration<Object> declaration, @Nullable Object origin, Settings fixed) {
        this.engine = engine;
        this.declaration = declaration;
        this.origin = origin;
        this.fixed = fixed;
    }

    public static GuardPlan of(Guard<?> guard) {
        return own(guard).plan();
    }

    /** The input of one call of that guard, for its {@link #target()}. */
    public static Object input(Guard<?> guard, @Nullable Object key, Guard.Work<?, ?> work) {
        return own(guard).input(key, work);
    }

    private static PipelineGuard<?> own(Guard<?> guard) {
        if (guard instanceof PipelineGuard<?> built) {
            return built;
        }
        throw new IllegalArgumentException(
                guard.getClass().getName() + " is not a guard of Ballast's. Build one with ballast.guard(name).");
    }

    public Engine engine() {
        return engine;
    }

    /** It runs the work of an {@link #input}, and returns what that returns. */
    public CallTarget<Object> target() {
        return declaration.target();
    }

    /** The guard's one driver for results of that type. Of two that are made at once, one is dropped. */
    public <D> D driver(Class<?> result, Class<D> type, Function<GuardPlan, D> factory) {
        // Not computeIfAbsent: building a pipeline takes the engine's lock.
        if (!drivers.containsKey(result)) {
            drivers.putIfAbsent(result, factory.apply(this));
        }
        return type.cast(drivers.get(result));
    }

    Pipeline<Object> pipeline() {
        return engine.guard(declaration, origin, fixed);
    }

    /** One more pipeline with the guard's name and policies. It keeps stale values of its own. */
    public <I> Pipeline<I> pipeline(CallTarget<I> attempts, Function<Fallback<Object>, Fallback<I>> adapt) {
        MethodDeclaration<I> adapted = new MethodDeclaration<>(
                declaration.dependency(),
                declaration.method(),
                declaration.place(),
                attempts,
                declaration.policies(),
                declaration.settings(),
                declaration.reason(),
                List.of());
        for (MethodDeclaration.Detail<Object> detail : declaration.details()) {
            if (detail instanceof FallbackDeclaration<Object> answer) {
                adapted = adapted.with(new FallbackDeclaration<>(adapt.apply(answer.fallback()), answer.dimension()));
            } else if (detail instanceof StaleDeclaration<Object> stale) {
                adapted =
                        adapted.with(new StaleDeclaration<>(stale.valueType(), stale.shared(), stale.manyInstances()));
            } else {
                throw new IllegalStateException("A guard has no way to pass on " + detail);
            }
        }
        return engine.guard(adapted, origin, fixed);
    }
}
