package dev.ballast.resilience.spring.internal.client.reactive;

import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.ClientExchange;
import dev.ballast.resilience.spring.internal.client.ClientExchangeFactory;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.OutgoingRequest;
import dev.ballast.resilience.spring.internal.client.RequestContent;
import dev.ballast.resilience.spring.internal.client.ResponseCloser;
import dev.ballast.resilience.spring.internal.client.TokenRequests;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Sends each request of a {@code WebClient} as a {@link ClientExchange} of the protected call that subscribes to it. */
record ProtectingFilter(ClientExchangeFactory exchanges, ClientFindings findings) implements ExchangeFilterFunction {

    /** A buffer that arrives as the body is aborted is dropped rather than discarded, so no discard hook frees it. */
    private static final ContextView FREE_DROPPED =
            Context.of("reactor.onNextDropped.local", (Consumer<Object>) dropped -> {
                if (dropped instanceof DataBuffer buffer) {
                    DataBufferUtils.release(buffer);
                }
            });

    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        return Mono.deferContextual(context -> {
            OutgoingRequest own = context.getOrDefault(OutgoingRequest.class, null);
            Scope scope = own == null ? scopeOf(context) : own.scopeForSending(scopeOf(context));
            ClientExchange exchange =
                    exchanges.open(scope, own, request.method().name(), request.url());
            if (scope == null || exchange == null) {
                return next.exchange(request);
            }
            // The code that produces the body is not a filter, so a request that it makes is one of its own.
            return ScopedMono.scope(scope, () -> send(request, next, exchange, scope))
                    .contextWrite(inner -> inner.delete(OutgoingRequest.class));
        });
    }

    /** A method that blocks on the response, or turns it into a future, has its scope on the thread instead. */
    static @Nullable Scope scopeOf(ContextView context) {
        Scope carried = Scope.innermostLive(context.getOrDefault(Scope.KEY, null));
        Scope here = Scope.current();
        return carried == null || (here != null && here.isWithin(carried)) ? here : carried;
    }

    private Mono<ClientResponse> send(
            ClientRequest request, ExchangeFunction next, ClientExchange exchange, Scope scope) {
        ConnectorHistory history = new ConnectorHistory(
                findings, ClientExchange.isWrite(request.method().name()));
        AtomicLong uploaded = request.method().equals(HttpMethod.GET) ? null : exchange.uploadProgress();
        if (uploaded != null) {
            ReactiveRequest.watchUpload(scope, uploaded);
        }
        ResponseCloser closer = new ResponseCloser();
        ClientRequest.Builder marked = ClientRequest.from(request).body((message, context) -> {
            history.bodyWanted(message, closer);
            ClientHttpRequest watched = uploaded == null
                    ? message
                    : StreamedUpload.around(message, uploaded, value -> noteTokenRequest(message, value, exchange));
            return request.body().insert(watched, context);
        });
        exchange.begin(
                request.headers()::getFirst,
                (name, value) -> marked.headers(all -> all.set(name, value)),
                new RequestContent("", request.body(), false));
        Sinks.One<Boolean> abort = Sinks.one();
        exchange.onAbort(() -> {
            abort.emitValue(true, Sinks.EmitFailureHandler.FAIL_FAST);
            closer.close();
        });
        Mono<ClientResponse> reason = Mono.error(() -> exchange.abortReason(null));
        AtomicBoolean answered = new AtomicBoolean();
        return Mono.defer(() -> history.watch(next).exchange(marked.build()))
                .onErrorMap(WebClientRequestException.class, ProtectingFilter::cancellationAsIoFailure)
                .timeout(abort.asMono(), reason)
                .doOnError(failure -> exchange.failed(failure, history.unsent(failure)))
                .map(response -> {
                    answered.set(true);
                    exchange.answered(
                            response.statusCode().value(),
                            name -> response.headers().header(name).stream()
                                    .findFirst()
                                    .orElse(null),
                            visitor -> response.headers().asHttpHeaders().forEach(visitor),
                            history);
                    return protect(response, exchange, abort.asMono(), closer);
                })
                .doFinally(signal -> {
                    if (!answered.get()) {
                        exchange.end();
                        closer.close();
                    }
                });
    }

    private static ClientResponse protect(
            ClientResponse response, ClientExchange exchange, Mono<?> abort, ResponseCloser closer) {
        BooleanSupplier aborted = () -> exchange.wasAborted() || closer.closed();
        return response.mutate()
                .body(body -> body.doOnComplete(() -> {
                            if (!aborted.getAsBoolean()) {
                                exchange.received();
                            }
                        })
                        // Only a value makes this cancel the body; an error would leave the connection open.
                        .takeUntilOther(abort)
                        .contextWrite(FREE_DROPPED)
                        .concatWith(Mono.defer(
                                () -> aborted.getAsBoolean() ? Mono.error(exchange.abortReason(null)) : Mono.empty()))
                        .doFinally(signal -> exchange.end()))
                .build();
    }

    /**
     * Apache's connector reports as cancelled a request that it aborted itself, such as one whose redirect it cannot
     * follow. That would pass for a call that nobody waits for, whose writes need no report.
     */
    private static Throwable cancellationAsIoFailure(WebClientRequestException failure) {
        if (!(failure.getCause() instanceof CancellationException cancelled)) {
            return failure;
        }
        IOException broken = new IOException("The client gave up the request");
        broken.addSuppressed(cancelled);
        return new WebClientRequestException(broken, failure.getMethod(), failure.getUri(), failure.getHeaders());
    }

    /** The form is known only as it is written, by when the request counts as a write. */
    private static void noteTokenRequest(ClientHttpRequest message, DataBuffer value, ClientExchange exchange) {
        if (TokenRequests.isForm(message.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE))
                && value.readableByteCount() <= TokenRequests.LONGEST_FORM
                && TokenRequests.hasGrant(value.toString(StandardCharsets.ISO_8859_1))) {
            exchange.noEffect();
        }
    }
}
