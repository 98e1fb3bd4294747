package dev.ballast.resilience.internal.policy.block;

import dev.ballast.resilience.internal.pipeline.AsyncContext;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.DependencySettings;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rejects each attempt of a blocked dependency, before any gate sees it. A block is the one change of settings that also
 * reaches calls in flight: they make no further attempt, nor one that has waited at a gate.
 */
public final class BlockStage extends Stage.Around {

    private final boolean blockedFromTheStart;

    private BlockStage(MethodContext method, boolean blockedFromTheStart, Stage next) {
        super(method, next);
        this.blockedFromTheStart = blockedFromTheStart;
    }

    /** A method that is not blocked and makes only one attempt needs no stage. */
    public static Stage wrap(MethodContext method, Stage next) {
        boolean blocked = method.shared.settings().get(DependencySettings.BLOCKED);
        return blocked || method.site.idempotency() != null ? new BlockStage(method, blocked, next) : next;
    }

    @Override
    public @Nullable Object run(Scope scope, long now) {
        return blocked() ? method.reject(MethodContext.BLOCKED, 0) : next.run(scope, now);
    }

    @Override
    protected void start(AsyncContext async, long now, Consumer<@Nullable Object> done) {
        if (blocked()) {
            done.accept(method.reject(MethodContext.BLOCKED, 0));
        } else {
            next.launch(async, now, done);
        }
    }

    private boolean blocked() {
        return blockedFromTheStart || method.dependency.blocked();
    }
}
