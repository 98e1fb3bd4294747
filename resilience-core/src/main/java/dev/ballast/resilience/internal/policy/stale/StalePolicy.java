package dev.ballast.resilience.internal.policy.stale;

import static dev.ballast.resilience.internal.settings.ValueRange.DURATION;
import static dev.ballast.resilience.internal.settings.ValueRange.POSITIVE;

import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.pipeline.Layer;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.pipeline.Stage;
import dev.ballast.resilience.internal.pipeline.StatusSink;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.ValueRange;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Remembers good answers, and serves the last one when the call fails. */
public final class StalePolicy extends Policy {

    private static final SettingGroup SETTINGS = new SettingGroup("stale", "Stored values of methods with ServeStale.");
    public static final Setting<Duration> IF_ERROR = SETTINGS.perMethod(
            "if-error", DURATION, null, "How long after fresh-for a value may stand in for a failed call.");
    public static final Setting<Duration> FRESH_FOR =
            SETTINGS.perMethod("fresh-for", DURATION, Duration.ZERO, "How long a value is served without a call.");
    public static final Setting<Duration> WHILE_REVALIDATING = SETTINGS.perMethod(
            "while-revalidating",
            DURATION,
            Duration.ZERO,
            "How long after fresh-for a value is served while it is refreshed.");
    public static final Setting<Integer> MAX_ENTRIES =
            SETTINGS.perMethod("max-entries", POSITIVE, 10_000, "Most values that one method keeps in memory.");
    public static final Setting<String> STALE_STORE = SETTINGS.startUpOnly(SETTINGS.perMethod(
            "store", ValueRange.oneOf("memory", "redis"), "memory", "Where values are kept: memory or redis."));

    public static final Policy STALE = new StalePolicy();
    public static final Layer OWNER_CHECK =
            (method, next) -> method.uses(STALE) ? new OwnerCheckStage(method, next) : next;

    private StalePolicy() {
        // The start-up checks that a stale value cannot bypass method security, and drivers learn to ask who is
        // calling.
        super(true, SETTINGS);
    }

    @Override
    public void validate(ResolvedMethod method, List<String> problems) {
        Settings settings = method.settings();
        if (settings.find(IF_ERROR) == null) {
            problems.add("its stale values have no maximum age. Set ifError, or "
                    + IF_ERROR.propertyOf(method.dependency()) + ".");
        } else if (StaleValues.maxAge(settings).isZero()) {
            problems.add(settings.describe(IF_ERROR) + " would never serve a value. Use a duration above zero.");
        }
    }

    @Override
    protected Stage stage(MethodContext method, Stage next) {
        StaleDeclaration<?> declared = Objects.requireNonNullElse(
                method.declaration.find(StaleDeclaration.class), StaleDeclaration.ofAnyType(false));
        MethodContext original = method.original;
        Kept kept = (original == null ? method : original).memory.keep(StaleStage.class, Kept.class, Kept::new);
        if (original != null) {
            return new StaleStage(method, Objects.requireNonNull(kept.values), declared.manyInstances(), next);
        }
        // The mark of an eviction in the store must outlive the values that were saved under earlier settings.
        Duration storedFor = Collections.max(List.of(kept.storedFor, StaleValues.maxAge(method.settings)));
        StaleStore.MethodStore remote = openStore(method, declared.valueType(), storedFor);
        StaleValues earlier = kept.values;
        StaleValues values = earlier == null
                ? new StaleValues(
                        method.settings,
                        declared.rawType(),
                        declared.shared(),
                        method.services.identity(),
                        remote,
                        Objects.requireNonNull(method.services.integration(StaleMemory.class)),
                        LoadDuration.of(method),
                        method::report,
                        method.clock)
                : new StaleValues(earlier, method.settings, remote, LoadDuration.of(method));
        method.whenInForce(() -> {
            values.resize(method.settings);
            kept.values = values;
            kept.storedFor = storedFor;
        });
        return new StaleStage(method, values, declared.manyInstances(), next);
    }

    @Override
    public void addMethodStatus(Pipeline<?> method, StatusSink status) {
        status.with("staleEntries", valuesOf(method).size());
        status.with("staleBytes", valuesOf(method).bytes());
    }

    /** The method must use this policy. */
    public static StaleValues valuesOf(Pipeline<?> method) {
        return Objects.requireNonNull(method.findStage(StaleStage.class)).values;
    }

    private static StaleStore.@Nullable MethodStore openStore(MethodContext method, Type valueType, Duration maxAge) {
        if (method.settings.get(STALE_STORE).equalsIgnoreCase("memory")) {
            return null;
        }
        String subject = method.place + ": " + method.settings.describe(STALE_STORE);
        String orInMemory = " Or keep its values in memory: "
                + STALE_STORE.propertyOf(method.site.dependency(), method.site.method()) + "=memory.";
        StaleStore store = method.services.integration(StaleStore.class);
        if (store == null) {
            throw new InvalidSettingsException(List.of(subject
                    + " needs Redis. Add spring-boot-starter-data-redis, and do not exclude RedisStaleStoreAutoConfiguration."
                    + orInMemory));
        }
        try {
            return store.open(OneLine.of(method.site.dependency()) + ":" + method.place, valueType, maxAge);
        } catch (IllegalArgumentException unfit) {
            throw new InvalidSettingsException(
                    List.of(subject + " cannot be used. " + unfit.getMessage() + orInMemory));
        }
    }

    /** What a method's next stage takes over from the one in force. The engine's lock guards changes. */
    private static final class Kept {
        volatile @Nullable StaleValues values;

        Duration storedFor = Duration.ZERO;
    }
}
