package dev.ballast.resilience.internal.policy.bulkhead;

import static dev.ballast.resilience.internal.settings.ValueRange.COUNT;
import static dev.ballast.resilience.internal.settings.ValueRange.DURATION;
import static dev.ballast.resilience.internal.settings.ValueRange.FLAG;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE;

import dev.ballast.resilience.internal.overload.limit.DependencyLimit;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.MeterSink;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.ObserveMode;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.SharedState;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.pipeline.TwinStates;
import dev.ballast.resilience.internal.pipeline.gate.GateStage;
import dev.ballast.resilience.internal.pipeline.observe.ObservedGate;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import java.time.Duration;

/** Limits the calls in flight. */
public final class BulkheadPolicy extends Policy {

    private static final SettingGroup SETTINGS = new SettingGroup("bulkhead", "The bulkhead of methods with Bulkhead.");
    public static final Setting<Integer> MAX_CONCURRENT =
            SETTINGS.shared("max-concurrent", POSITIVE, 50, "Most calls in flight.");
    public static final Setting<Duration> BULKHEAD_MAX_WAIT =
            SETTINGS.shared("max-wait", DURATION, Duration.ZERO, "How long a call waits for a permit.");
    public static final Setting<Integer> MAX_QUEUE =
            SETTINGS.shared("max-queue", COUNT, null, "Most calls that wait. Unset, as many as may be in flight.");
    public static final Setting<Boolean> ADAPTIVE =
            SETTINGS.shared("adaptive", FLAG, false, "Whether the limit falls below max-concurrent while calls queue.");

    public static final Policy BULKHEAD = new BulkheadPolicy();
    public static final SharedState<Bulkhead> STATE =
            new SharedState<>(SETTINGS, BulkheadPolicy::create, BulkheadPolicy::change);

    private static final ObserveMode OBSERVE_MODE =
            ObservedGate.observeMode(BULKHEAD, TwinStates.of(STATE), Bulkhead.FULL.reason());

    private BulkheadPolicy() {
        super(SETTINGS);
    }

    @Override
    protected boolean boundsWork() {
        return true;
    }

    @Override
    protected Stage stage(MethodContext method, Stage next) {
        return new GateStage(this, STATE, method, next);
    }

    @Override
    public ObserveMode observeMode() {
        return OBSERVE_MODE;
    }

    @Override
    public void addMeters(DependencyState dependency, MeterSink meters) {
        meters.rejections(Bulkhead.FULL.reason());
        meters.gauge("bulkhead.in.use", "Permits in use", each -> STATE.of(each).inUse());
        meters.gauge("bulkhead.limit", "Permits in all", each -> STATE.of(each).limit());
        meters.gauge(
                "bulkhead.queued",
                "Calls that wait for a permit",
                each -> STATE.of(each).queued());
    }

    @Override
    public void addStatus(DependencyState dependency, StatusSink status) {
        Bulkhead bulkhead = STATE.of(dependency);
        status.section("bulkhead")
                .with("inUse", bulkhead.inUse())
                .with("limit", bulkhead.limit())
                .with("queued", bulkhead.queued());
    }

    @Override
    public Runnable prepareForDrill(DependencyState dependency) {
        return dependency.settings().get(ADAPTIVE) ? () -> STATE.reset(dependency) : () -> {};
    }

    private static Bulkhead change(Bulkhead old, DependencyState dependency) {
        Settings settings = dependency.settings();
        int max = settings.get(MAX_CONCURRENT);
        if (!settings.get(ADAPTIVE)) {
            return old.changedTo(settings, () -> max);
        }
        return old.changedTo(
                settings,
                old.algorithm() instanceof DependencyLimit learnt && learnt.max() == max
                        ? learnt
                        : new DependencyLimit(max, dependency.clock()));
    }

    private static Bulkhead create(DependencyState dependency) {
        Settings settings = dependency.settings();
        int max = settings.get(MAX_CONCURRENT);
        return settings.get(ADAPTIVE)
                ? new Bulkhead(settings, new DependencyLimit(max, dependency.clock()))
                : new Bulkhead(settings, max);
    }
}
