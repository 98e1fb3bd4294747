package dev.ballast.resilience.spring.internal.actuate.operations;

import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.LedgerSettings;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.fallback.FallbackDeclaration;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.scope.DrillMark;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** An engine on virtual time, whose methods run whatever they are given. */
public final class Rig {
    public static final String FALLBACK = "fallback";
    /** Counts requests, and not calls. */
    public static final LedgerSettings SERVER = new LedgerSettings(
            false,
            LedgerSettings.DEFAULTS.quietPeriod(),
            LedgerSettings.DEFAULTS.availability(),
            LedgerSettings.DEFAULTS.completeness());

    public static final Callable<Object> WELL = () -> "answer";
    public static final Callable<Object> DOWN = () -> {
        throw new ConnectException("down");
    };

    public final VirtualTime time = new VirtualTime();
    public final Engine engine;

    public Rig() {
        this(LedgerSettings.DEFAULTS);
    }

    public Rig(LedgerSettings settings) {
        engine = Engine.builder(time.platform(1))
                .ledger(settings)
                .timesAttempts(true)
                .build();
    }

    /** The result, or what was thrown. */
    public static Object call(Pipeline<Callable<Object>> method, Callable<Object> work) {
        try {
            return method.call(work);
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    public static void repeat(int times, Pipeline<Callable<Object>> method, Callable<Object> work) {
        for (int i = 0; i < times; i++) {
            call(method, work);
        }
    }

    public static JsonNode json(Object reply) {
        return new ObjectMapper().valueToTree(reply);
    }

    public Pipeline<Callable<Object>> method(String dependency, Policy... policies) {
        return method(dependency, Settings.NONE, policies);
    }

    public Pipeline<Callable<Object>> method(String dependency, Settings settings, Policy... policies) {
        String place = dependency + ".get" + engine.pipelines(dependency).size() + "()";
        MethodDeclaration<Callable<Object>> spec = new MethodDeclaration<Callable<Object>>(
                        dependency, "get", place, Callable::call)
                .use(policies)
                .declare(settings);
        if (List.of(policies).contains(FallbackPolicy.DEGRADABLE)) {
            spec = spec.with(new FallbackDeclaration<>((input, failure) -> FALLBACK, Dimension.COMPLETENESS));
        }
        return engine.pipeline(spec);
    }

    /** One request, which fails if its handler throws. */
    public void respond(Route route, DrillMark mark, ThrowingCallable handler) {
        RequestScope request = new RequestScope(null, mark);
        request.routeTo(route);
        Scope before = Scope.swap(request);
        Throwable thrown = catchThrowable(handler);
        Scope.swap(before);
        if (thrown != null) {
            request.handlerThrew(thrown);
        }
        request.close();
        engine.ledger()
                .responded(request, thrown != null, engine.ledger().clock().nanoTime());
    }

    public Callable<Object> taking(long millis) {
        return () -> {
            time.advance(Duration.ofMillis(millis));
            return "answer";
        };
    }

    public void pass(int seconds) {
        time.advance(Duration.ofSeconds(seconds));
    }

    public ApplicationContextRunner context(Class<?>... configurations) {
        return new ApplicationContextRunner()
                .withBean(Engine.class, () -> engine)
                .withConfiguration(AutoConfigurations.of(configurations));
    }
}
