package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.observation.Finding;
import dev.ballast.resilience.internal.scope.Call;
import dev.ballast.resilience.internal.scope.Caller;
import dev.ballast.resilience.internal.scope.Frame;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.stale.Lookup;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a value from being stored for one caller when it was computed for another. The key is made on the caller's
 * thread before the call, but an attempt may run on a thread that lacks the caller's thread-locals, and the method itself
 * may sign somebody in. So this stage stands next to the method, and asks again there who is calling.
 */
final class OwnerCheckStage extends Stage {
    private final Stage next;
    // One entry for each call that is under way.
    private final Map<Call, Watched> watched = new ConcurrentHashMap<>();

    OwnerCheckStage(Site site, Stage next) {
        super(site);
        this.next = next;
    }

    /** Checks the attempts of this call against the lookup, until {@link #unwatch}. Call it on the caller's thread. */
    void watch(Call call, Lookup lookup) {
        watched.put(call, new Watched(lookup, Thread.currentThread()));
    }

    void unwatch(Call call) {
        watched.remove(call);
    }

    /** Returns whether this thread works for the lookup's owner. If not, nothing is stored, and a finding says why. */
    boolean confirm(Lookup lookup) {
        if (lookup.hasSameOwner()) {
            return true;
        }
        lookup.doubtOwner();
        site.services
                .findings()
                .report(new Finding(
                        "stale-caller-lost",
                        site.id.dependency(),
                        site.place,
                        "A refresh or an attempt on another thread did not see its caller's principal or partition, so"
                                + " it gave no stale value.",
                        "Register the thread-local that your CallerPartition reads with ContextRegistry, and do not"
                                + " read it from a request that may have ended."));
        return false;
    }

    @Override
    @Nullable
    Object run(Frame frame, long now) {
        Watched call = watched.get(Site.call(frame));
        if (call == null) {
            return next.run(frame, now);
        }
        boolean elsewhere = call.thread() != Thread.currentThread();
        if (elsewhere) {
            confirm(call.lookup());
        }
        Object outcome = next.run(frame, now);
        if (elsewhere) {
            confirm(call.lookup());
        } else if (!call.lookup().hasSameCaller()) {
            call.lookup().doubtOwner();
        }
        return outcome;
    }

    @Override
    void start(Async async, long now, Consumer<@Nullable Object> done) {
        Watched call = watched.get(Site.call(async.frame()));
        if (call == null || !confirm(call.lookup())) {
            next.launch(async, now, done);
            return;
        }
        // The thread that completes the attempt says nothing about its caller, but the request does.
        Caller before = senderOf(async.frame());
        next.launch(async, now, outcome -> {
            if (!Objects.equals(before, senderOf(async.frame()))) {
                call.lookup().doubtOwner();
            }
            done.accept(outcome);
        });
    }

    private static @Nullable Caller senderOf(Frame frame) {
        RequestScope request = frame.request();
        Supplier<@Nullable Caller> source = request == null ? null : request.callerSource();
        return source == null ? null : source.get();
    }

    private record Watched(Lookup lookup, Thread thread) {}
}
