package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.TransactionState;
import dev.ballast.resilience.internal.ledger.LedgerSettings;
import dev.ballast.resilience.internal.policy.stale.StaleMemory;
import dev.ballast.resilience.internal.policy.stale.StaleStore;
import dev.ballast.resilience.internal.scope.CallerIdentity;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.Platform;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an engine is told about its application. */
public final class EngineBuilder {
    final Platform platform;
    SettingsSource settings = SettingsSource.NONE;
    Classifier classifier = Classifier.builtIn();
    TransactionState transactions = TransactionState.NONE;
    CallerIdentity identity = CallerIdentity.NONE;
    Supplier<@Nullable StaleStore> staleStore = () -> null;
    long staleBytes = StaleMemory.defaultBytes();
    LedgerSettings ledger = LedgerSettings.DEFAULTS;

    boolean hasStartUp;
    boolean timesAttempts;

    EngineBuilder(Platform platform) {
        this.platform = platform;
    }

    public EngineBuilder settings(SettingsSource source) {
        settings = source;
        return this;
    }

    public EngineBuilder classifier(Classifier chosen) {
        classifier = chosen;
        return this;
    }

    public EngineBuilder transactions(TransactionState chosen) {
        transactions = chosen;
        return this;
    }

    public EngineBuilder identity(CallerIdentity chosen) {
        identity = chosen;
        return this;
    }

    /** Asked only when a method wants the store. */
    public EngineBuilder staleStore(Supplier<@Nullable StaleStore> store) {
        staleStore = store;
        return this;
    }

    /** The most that the stale values of all methods take of the heap. */
    public EngineBuilder staleBytes(long bytes) {
        staleBytes = bytes;
        return this;
    }

    public EngineBuilder ledger(LedgerSettings chosen) {
        ledger = chosen;
        return this;
    }

    /** Off by default, since only an application's meters and endpoints show the times. */
    public EngineBuilder timesAttempts(boolean on) {
        timesAttempts = on;
        return this;
    }

    /** Says that {@link Engine#verify} ends a start-up, before which no setting is reported as ignored. */
    public EngineBuilder withStartUp() {
        hasStartUp = true;
        return this;
    }

    public Engine build() {
        return new Engine(this);
    }
}
