package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.TransactionState;
import dev.ballast.resilience.internal.ledger.Ledger;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.ledger.observation.Findings;
import dev.ballast.resilience.internal.ledger.observation.ListenerList;
import dev.ballast.resilience.internal.scope.CallerIdentity;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Platform;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all pipelines of an engine share. */
public record EngineServices(
        Platform platform,
        Classifier classifier,
        TransactionState transactions,
        CallerIdentity identity,
        Map<Class<?>, Supplier<?>> integrations,
        Ledger ledger,
        ListenerList<CallListener> listeners,
        Findings findings,
        Shutdown shutdown,
        BooleanSupplier skipsPauses) {

    /** Tells the enclosing calls and the request; and unless that is marked, the ledger and the listeners. */
    public void degraded(@Nullable Scope scope, Degradation degradation, long now) {
        boolean attributed = scope != null && scope.recordDegradation(degradation, ledger.countsCalls());
        if (scope == null || !scope.marked()) {
            ledger.degraded(degradation, attributed, now);
            listeners.tell(CallListener::degraded, degradation);
        }
    }

    /** The same, but that nobody reads its ledger or findings, or hears of its calls. */
    EngineServices unheard() {
        return new EngineServices(
                platform,
                classifier,
                transactions,
                identity,
                integrations,
                new Ledger(platform.clock()),
                new ListenerList<>(),
                new Findings(),
                shutdown,
                skipsPauses);
    }

    /** What the application has of a type that some policy can use, such as a store. It is created when asked for. */
    public <T> @Nullable T integration(Class<T> type) {
        Supplier<?> source = integrations.get(type);
        return source == null ? null : type.cast(source.get());
    }
}
