package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.scope.Scope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.hc.client5.http.HttpRequestRetryStrategy;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.ExecChainHandler;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.async.AsyncHttpRequestRetryExec;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpRequestRetryExec;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.pool.ConnPoolControl;
import org.apache.hc.core5.util.TimeValue;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CollectionUtils;

/**
 * Switches off the retries of Apache's clients and records what they send. A client whose builder was prepared here
 * has the hooks for that already; any other gets them by a write to a final field. Load this only when it is present.
 */
public final class ApacheClients {

    private static final String NAME = "Apache HttpClient";
    private static final String PROTECTED = "dev.ballast.protected";

    private ApacheClients() {}

    /** Gives a builder, classic or asynchronous, a retry strategy that {@link #stopRetries} can switch off. */
    static void prepareRetries(Object builder, Consumer<HttpRequestRetryStrategy> setter) {
        String field = PrivateFields.holding(builder, HttpRequestRetryStrategy.class);
        if (field != null) {
            HttpRequestRetryStrategy own = PrivateFields.read(builder, field, HttpRequestRetryStrategy.class);
            setter.accept(new SwitchableRetries(
                    own == null ? DefaultHttpRequestRetryStrategy.INSTANCE : own, new AtomicBoolean()));
        }
    }

    /** Prepares the builder of the client below Feign for {@link #stopRetries} and {@link #recordHistory}. */
    public static void prepareForFeign(HttpClientBuilder builder) {
        prepareRetries(builder, builder::setRetryStrategy);
        builder.addExecInterceptorLast(
                PROTECTED, new Recording((request, scope, chain) -> chain.proceed(request, scope)));
    }

    public static void reportPool(@Nullable Object client, ClientFindings findings) {
        if (PrivateFields.read(client, "connManager", Object.class) instanceof ConnPoolControl<?> pool) {
            findings.pool(
                    NAME,
                    Math.min(pool.getDefaultMaxPerRoute(), pool.getMaxTotal()),
                    "maxConnPerRoute and maxConnTotal of its connection manager");
        }
    }

    /** By default it resends any request after a 429 or 503, a POST too, and sleeps for as long as it is asked to. */
    public static void stopRetries(@Nullable Object client, ClientFindings findings) {
        List<Object> chain = chainOf(client);
        boolean stopped = !chain.isEmpty();
        for (Object link : chain) {
            Object retrying = PrivateFields.read(link, "handler", Object.class);
            if (retrying instanceof HttpRequestRetryExec || retrying instanceof AsyncHttpRequestRetryExec) {
                stopped &= switchOff(retrying);
            }
        }
        if (!stopped) {
            findings.report(
                    "client-retries",
                    NAME,
                    "Its own retries cannot be switched off within protected calls, and by default it resends a POST.",
                    "Build it with disableAutomaticRetries().");
        }
    }

    /**
     * Marks the context of a request as that of a protected call, and returns its history. The asynchronous client decides
     * on a retry on a thread of its own, which knows nothing of the call.
     */
    public static @Nullable SendHistory protect(@Nullable Object context) {
        if (!(context instanceof HttpContext known)) {
            return null;
        }
        known.setAttribute(PROTECTED, Objects.<Object>requireNonNullElse(Scope.currentInCall(), true));
        return new ApacheHistory(known);
    }

    /** Has the classic client report to the {@link RecordedHistory} of its thread. Returns false if it is out of reach. */
    public static boolean recordHistory(Object client) {
        List<Object> chain = chainOf(client);
        if (chain.stream().anyMatch(link -> PrivateFields.read(link, "handler", Recording.class) != null)) {
            return true;
        }
        Object last = CollectionUtils.lastElement(chain);
        ExecChainHandler sender = PrivateFields.read(last, "handler", ExecChainHandler.class);
        return last != null && sender != null && PrivateFields.write(last, "handler", new Recording(sender));
    }

    private static boolean switchOff(Object retrying) {
        HttpRequestRetryStrategy own = PrivateFields.read(retrying, "retryStrategy", HttpRequestRetryStrategy.class);
        if (own instanceof SwitchableRetries prepared) {
            prepared.offInCalls.set(true);
            return true;
        }
        return own != null
                && PrivateFields.write(retrying, "retryStrategy", new SwitchableRetries(own, new AtomicBoolean(true)));
    }

    /** The links through which a client sends a request, in order. Empty if they are out of reach. */
    private static List<Object> chainOf(@Nullable Object client) {
        List<Object> chain = new ArrayList<>();
        Object link = PrivateFields.read(client, "execChain", Object.class);
        while (link != null) {
            chain.add(link);
            link = PrivateFields.read(link, "next", Object.class);
        }
        return chain;
    }

    /** Around the last link of the chain, which sends one request on a connection that is open. */
    private record Recording(ExecChainHandler sender) implements ExecChainHandler {
        @Override
        public ClassicHttpResponse execute(ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain)
                throws IOException, HttpException {
            RecordedHistory history = RecordedHistory.current();
            if (history == null) {
                return sender.execute(request, scope, chain);
            }
            history.sending();
            if (scope.execRuntime instanceof Cancellable connection) {
                history.abortWith(connection::cancel);
            }
            ClassicHttpResponse response = sender.execute(request, scope, chain);
            history.answered(response.getCode());
            return response;
        }
    }

    /** The client's own strategy, which is passed over within protected calls once the client has been instrumented. */
    private record SwitchableRetries(HttpRequestRetryStrategy own, AtomicBoolean offInCalls)
            implements HttpRequestRetryStrategy {

        @Override
        public boolean retryRequest(HttpRequest request, IOException failure, int count, HttpContext context) {
            return (applies(context) || isUnretriedRead(request, context))
                    && own.retryRequest(request, failure, count, context);
        }

        @Override
        public boolean retryRequest(HttpResponse response, int count, HttpContext context) {
            // The default strategy never resends after a 401. One that does so renews a token.
            return (applies(context) || response.getCode() == HttpStatus.SC_UNAUTHORIZED)
                    && own.retryRequest(response, count, context);
        }

        @Override
        public TimeValue getRetryInterval(HttpRequest request, IOException failure, int count, HttpContext context) {
            return own.getRetryInterval(request, failure, count, context);
        }

        @Override
        public TimeValue getRetryInterval(HttpResponse response, int count, HttpContext context) {
            return own.getRetryInterval(response, count, context);
        }

        /** Where Ballast does not retry, a read on a connection that had gone stale would otherwise fail. */
        private static boolean isUnretriedRead(HttpRequest request, @Nullable HttpContext context) {
            Scope scope = scopeOf(context);
            return scope != null
                    && scope.retriedCall() == null
                    && !scope.cancelled()
                    && Method.isSafe(request.getMethod());
        }

        private boolean applies(@Nullable HttpContext context) {
            if (!offInCalls.get()) {
                return true;
            }
            Scope scope = scopeOf(context);
            return scope == null
                    ? context == null || context.getAttribute(PROTECTED) == null
                    : MethodContext.allOnlyObserve(scope);
        }

        private static @Nullable Scope scopeOf(@Nullable HttpContext context) {
            return context != null && context.getAttribute(PROTECTED) instanceof Scope marked
                    ? marked
                    : Scope.currentInCall();
        }
    }
}
