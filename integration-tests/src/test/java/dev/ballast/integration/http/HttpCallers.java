package dev.ballast.integration.http;

import dev.ballast.integration.http.ClientKind.Sender;
import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.engine.Engine;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.context.ApplicationContext;
import org.springframework.stereotype.Component;

/** The clients and guards that the HTTP scenarios share. Each is built when it is first needed. */
@Component
class HttpCallers {

    private final ApplicationContext context;
    private final Map<ClientKind, Sender> senders = new ConcurrentHashMap<>();
    private final Map<String, Guard<String>> guards = new ConcurrentHashMap<>();

    HttpCallers(ApplicationContext context) {
        this.context = context;
    }

    Sender sender(ClientKind kind) {
        return senders.computeIfAbsent(kind, unused -> kind.create(context));
    }

    /** Three attempts, with a budget that no scenario uses up. */
    Guard<String> retrying(Idempotency mode) {
        return retrying(mode, "unlimited", UnaryOperator.identity());
    }

    Guard<String> retrying(Idempotency mode, String variant, UnaryOperator<Guard.Builder<String>> more) {
        return guards.computeIfAbsent(
                "http-" + mode.name().toLowerCase(Locale.ROOT) + "-" + variant,
                name -> more.apply(context.getBean(Ballast.class).<String>guard(name))
                        .retry(retry -> retry.idempotency(mode)
                                .baseDelay(Duration.ofMillis(1))
                                .budgetReserve(100_000))
                        .build());
    }

    String auto(Supplier<String> work) {
        return retrying(Idempotency.AUTO).call(work::get);
    }

    String keyed(Supplier<String> work) {
        return retrying(Idempotency.KEYED).call(work::get);
    }

    /** Each as its code and its place. */
    List<String> findings() {
        return context.getBean(Engine.class).findings().all().stream()
                .map(finding -> finding.code() + " " + finding.place())
                .toList();
    }
}
