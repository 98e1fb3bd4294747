package dev.ballast.resilience.spring.internal.server.shedding;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.overload.shedding.ObservedRequest;
import dev.ballast.resilience.internal.overload.shedding.Shedder;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.spring.internal.server.inbound.ResponseCounter;
import org.jspecify.annotations.Nullable;

/** Asks the shedder for a slot for each incoming request. */
public record RequestSlots(Shedder shedder, Platform platform, ResponseCounter counter) {

    /**
     * Never blocks.
     *
     * @param claimed the importance that a trusted caller has given, if any
     */
    public RequestSlot claim(HandlerRoute route, @Nullable Importance claimed, RequestScope scope) {
        Importance importance = claimed == null ? route.importance() : claimed;
        long now = platform.clock().nanoTime();
        Admission answer = shedder.admit(importance, route.kind(), now, scope.timeLeft(now));
        return shedder.observes()
                ? new RequestSlot(Permit.FREE, new ObservedRequest(answer, platform), scope, counter)
                : new RequestSlot(answer, null, scope, counter);
    }
}
