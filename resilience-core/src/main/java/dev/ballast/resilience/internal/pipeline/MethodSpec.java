package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.settings.Policy;
import dev.ballast.resilience.internal.settings.Settings;
import java.lang.reflect.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the code declares about one protected method.
 *
 * @param <I> as for its {@link Target}
 */
public final class MethodSpec<I> {

    final String dependency;
    final String method;
    final String place;
    final Target<I> target;
    final Set<Policy> policies = EnumSet.noneOf(Policy.class);
    Settings declared = Settings.NONE;

    @Nullable
    Fallback<I> fallback;

    String reason;
    Dimension dimension = Dimension.COMPLETENESS;
    Type valueType = Object.class;
    boolean sharedStale;
    BooleanSupplier manyInstances = () -> false;

    /**
     * Starts with no policy.
     *
     * @param method the name in properties
     * @param place names the method in messages and in a stale store: unique, and the same after a restart, such as
     *     {@code com.acme.Reviews.of(String)}
     */
    public MethodSpec(String dependency, String method, String place, Target<I> target) {
        this.dependency = dependency;
        this.method = method;
        this.place = place;
        this.target = target;
        this.reason = dependency;
    }

    public MethodSpec<I> use(Policy... more) {
        policies.addAll(List.of(more));
        return this;
    }

    /** The values that the code sets explicitly. They win over any given before. */
    public MethodSpec<I> declare(Settings settings) {
        declared = settings.over(declared);
        return this;
    }

    /** Uses {@code DEGRADABLE}. A null reason is the dependency's name. */
    public MethodSpec<I> fallback(Fallback<I> answer, @Nullable String why, Dimension lost) {
        fallback = answer;
        reason = why == null ? dependency : why;
        dimension = lost;
        return use(Policy.DEGRADABLE);
    }

    /** Uses {@code STALE}. The type is that of the value, without any future around it. */
    public MethodSpec<I> stale(Type type, boolean shared) {
        valueType = type;
        sharedStale = shared;
        return use(Policy.STALE);
    }

    /** While this holds, a stale value belongs to the {@link Target#receiver} that computed it. */
    public MethodSpec<I> manyInstances(BooleanSupplier many) {
        manyInstances = many;
        return this;
    }

    public String dependency() {
        return dependency;
    }
}
