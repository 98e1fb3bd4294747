package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.LastAnswer;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.policy.fallback.Fallback;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import org.jspecify.annotations.Nullable;

/** The work and the fallback of every breaker's pipeline. Each call brings its own. */
final class BreakerTarget implements CallTarget<BreakerCall>, Fallback<BreakerCall> {

    static final BreakerTarget INSTANCE = new BreakerTarget();

    private BreakerTarget() {}

    @Override
    public @Nullable Object invoke(BreakerCall call) {
        LastAnswer last = call.lastAnswer();
        if (last != null) {
            last.attemptBegins();
        }
        return call.attempt();
    }

    @Override
    public boolean repeatable(BreakerCall call) {
        return call.repeatable();
    }

    @Override
    public boolean replaceable(BreakerCall call) {
        return call.replaceable();
    }

    @Override
    public Verdict review(Object outcome, Verdict verdict) {
        return outcome instanceof BreakerCall.Judged judged ? judged.verdict() : verdict;
    }

    @Override
    public @Nullable Object apply(BreakerCall call, Throwable failure) throws Throwable {
        if (isOfOwnClient(failure)) {
            throw failure;
        }
        return call.fallback(failure);
    }

    @Override
    public boolean takesEveryException() {
        return true;
    }

    /** Whether this server's client broke off its request, so that nobody is left to answer. */
    private static boolean isOfOwnClient(Throwable failure) {
        Scope scope = Scope.current();
        RequestScope request = scope == null ? null : scope.request();
        Throwable ofClient = request == null ? null : request.clientFailure();
        return ofClient != null && CauseChain.chain(failure).contains(ofClient);
    }
}
