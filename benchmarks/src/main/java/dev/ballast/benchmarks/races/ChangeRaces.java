package dev.ballast.benchmarks.races;

import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.BULKHEAD_MAX_WAIT;
import static dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy.MAX_CONCURRENT;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PER;
import static dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy.PERMITS;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.BASE_DELAY;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.MAX_ATTEMPTS;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.CallOutcome;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.gate.Admission;
import dev.ballast.resilience.internal.pipeline.gate.Permit;
import dev.ballast.resilience.internal.pipeline.gate.PermitWait;
import dev.ballast.resilience.internal.policy.bulkhead.Bulkhead;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZI_Result;

/**
 * A change of settings against the calls that it meets. A change takes far longer than a call, so the caller waits for it
 * to begin, and keeps calling until it has ended.
 */
public final class ChangeRaces {

    private ChangeRaces() {}

    /** One of two permits is held, so the bulkhead of the first settings with the limit of the second would reject. */
    @JCStressTest
    @State
    @Outcome(
            id = "0, 0, 1",
            expect = Expect.ACCEPTABLE,
            desc = "No call has other attempts than those of one set, each ends once, and no permit is lost")
    public static class CallSeesOneSet {
        private static final Settings FIRST = Settings.NONE
                .with(BASE_DELAY, Duration.ZERO)
                .with(RetryPolicy.BUDGET_ENABLED, false)
                .with(MAX_ATTEMPTS, 2)
                .with(MAX_CONCURRENT, 2);
        private static final Settings SECOND =
                FIRST.with(MAX_ATTEMPTS, 3).with(MAX_CONCURRENT, 1).with(BULKHEAD.enabled(), false);

        private final Changing changing =
                new Changing(FIRST, builder -> builder.retry().bulkhead());

        public CallSeesOneSet() {
            changing.bulkhead().admit(null, 0, 0);
        }

        @Actor
        public void change() {
            changing.race(SECOND, FIRST);
        }

        @Actor
        public void call(III_Result result) {
            changing.awaitRace();
            do {
                int attempts = attemptsOfACall();
                result.r1 += attempts == 2 || attempts == 3 ? 0 : 1;
                result.r2++;
            } while (!changing.ended);
            for (CallOutcome outcome : CallOutcome.values()) {
                result.r2 -= changing.dependency().counters().calls(outcome).intValue();
            }
        }

        private int attemptsOfACall() {
            AtomicInteger attempts = new AtomicInteger();
            try {
                changing.guard.call(() -> {
                    attempts.incrementAndGet();
                    throw new ConnectException();
                });
                return 0;
            } catch (ConnectException | CallRejectedException failed) {
                return attempts.get();
            }
        }

        @Arbiter
        public void judge(III_Result result) {
            result.r3 = changing.bulkhead().inUse();
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "true, 2", expect = Expect.ACCEPTABLE, desc = "The newcomer gets the permit that the change adds")
    public static class HigherLimitAgainstArrival {
        private static final Settings ONE =
                Settings.NONE.with(MAX_CONCURRENT, 1).with(BULKHEAD_MAX_WAIT, Duration.ofSeconds(1));

        private final Changing changing = new Changing(ONE, Guard.Builder::bulkhead);
        private final Bulkhead before = changing.bulkhead();
        private @Nullable Admission admission = before.admit(null, 0, 0);

        @Actor
        public void change() {
            changing.race(ONE.with(MAX_CONCURRENT, 2));
        }

        @Actor
        public void arrive() {
            changing.awaitRace();
            admission = before.admit(null, 0, Nanos.FOREVER);
            while (!changing.ended && admission instanceof PermitWait wait) {
                Admission afterWait = wait.finish();
                admission = afterWait instanceof Permit ? afterWait : before.admit(null, 0, Nanos.FOREVER);
            }
        }

        @Arbiter
        public void judge(ZI_Result result) {
            result.r1 = admission instanceof Permit
                    || (admission instanceof PermitWait wait && wait.signal().isDone());
            result.r2 = changing.bulkhead().inUse();
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {"300", "2[5-9][0-9]"},
            expect = Expect.ACCEPTABLE,
            desc = "Every call is charged to the new rate, and twice if it falls into the handover")
    public static class NewRateAgainstBooking {
        private static final Settings OLD = Settings.NONE.with(PERMITS, 400).with(PER, Duration.ofHours(1));

        private final Changing changing = new Changing(OLD, builder -> builder.rateLimit(options -> {}));

        @Actor
        public void change() {
            changing.race(OLD.with(PERMITS, 300));
        }

        @Actor
        public void call(I_Result result) {
            changing.awaitRace();
            while (!changing.ended && result.r1 < 250 && changing.passes()) {
                result.r1++;
            }
        }

        @Arbiter
        public void judge(I_Result result) {
            while (changing.passes()) {
                result.r1++;
            }
        }
    }

    /** A guard, and the properties of its dependency. */
    private static final class Changing {
        final Engine engine = Engine.builder(new VirtualTime().platform(1)).build();
        final Guard<String> guard;
        volatile boolean ended;
        private volatile boolean begun;

        Changing(Settings first, UnaryOperator<Guard.Builder<String>> policies) {
            to(first);
            guard = policies.apply(engine.ballast().<String>guard("a").named("m"))
                    .build();
        }

        void race(Settings... changes) {
            begun = true;
            Stream.of(changes).forEach(this::to);
            ended = true;
        }

        void awaitRace() {
            while (!begun) {
                Thread.onSpinWait();
            }
        }

        private void to(Settings settings) {
            engine.runtimeSettings().replaceProperties(new SettingsSource() {
                @Override
                public Settings dependency(String dependency) {
                    return settings;
                }
            });
        }

        boolean passes() {
            try {
                guard.call(() -> "answer");
                return true;
            } catch (CallRejectedException rejected) {
                return false;
            }
        }

        DependencyState dependency() {
            return engine.dependencies().get(0);
        }

        Bulkhead bulkhead() {
            return BulkheadPolicy.STATE.of(dependency());
        }
    }
}
