package dev.ballast.resilience.suite;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.scope.Scope;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What every driver must do alike. A subclass names the driver, and changes nothing else. */
public abstract class BehaviourSuite
        implements RetryBehaviour,
                RetryTuningBehaviour,
                SafetyBehaviour,
                TimeLimitBehaviour,
                GateBehaviour,
                CountWindowBehaviour,
                NestingBehaviour,
                HedgeBehaviour,
                ObserveBehaviour,
                StaleBehaviour,
                FallbackBehaviour,
                ClassifierBehaviour,
                ChangeBehaviour,
                TimingBehaviour,
                DrillBehaviour,
                MarkedDrillBehaviour,
                BlameBehaviour {

    private Rig rig;

    protected abstract Driver driver();

    @Override
    public final Rig rig() {
        return rig;
    }

    @BeforeEach
    final void rigUp() {
        rig = new Rig(driver());
    }

    @AfterEach
    final void nothingIsLeftBehind() {
        assertThat(Thread.interrupted()).as("the interrupt flag").isFalse();
        assertThat(Scope.swap(null)).as("the thread's scope").isNull();
        rig.time.advance(ofHours(2));
        for (DependencyState dependency : rig.engine.dependencies()) {
            assertThat(BulkheadPolicy.STATE.of(dependency).inUse())
                    .as("permits in use")
                    .isZero();
            assertThat(BulkheadPolicy.STATE.of(dependency).queued())
                    .as("calls queued")
                    .isZero();
        }
    }
}
