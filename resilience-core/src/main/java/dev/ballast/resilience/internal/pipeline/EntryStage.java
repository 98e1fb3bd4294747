package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.settings.Catalog;
import dev.ballast.resilience.internal.settings.Policy;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps work from starting when its deadline has passed, or when the server is shedding optional work. */
final class EntryStage extends Stage {

    private final Stage next;
    private final boolean optional;

    EntryStage(Site site, Stage next) {
        super(site);
        this.next = next;
        optional = site.resolved.has(Policy.DEGRADABLE)
                && !"critical".equalsIgnoreCase(site.settings.find(Catalog.CRITICALITY));
    }

    @Override
    @Nullable
    Object run(Frame frame, long now) {
        Failure refused = check(frame, now);
        return refused == null ? next.run(frame, now) : refused;
    }

    @Override
    void start(Async async, long now, Consumer<@Nullable Object> done) {
        Failure refused = check(async.frame(), now);
        if (refused == null) {
            next.launch(async, now, done);
        } else {
            done.accept(refused);
        }
    }

    private @Nullable Failure check(Frame frame, long now) {
        if (frame.left(now) <= 0 || frame.aborted()) {
            return site.tooLate(frame, now);
        }
        RequestScope request = optional ? frame.request() : null;
        return request != null && request.skipsOptional() ? site.reject("shed", 0) : null;
    }
}
