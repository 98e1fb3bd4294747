package dev.ballast.resilience.spring.internal.client.reactive;

import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.internal.failure.DiscardedResults;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CancellationScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.policy.BodyKind;
import dev.ballast.resilience.spring.internal.client.policy.HostPipeline;
import dev.ballast.resilience.spring.internal.client.policy.OpenResponse;
import dev.ballast.resilience.spring.internal.client.policy.PolicyRequest;
import dev.ballast.resilience.spring.internal.client.policy.Received;
import dev.ballast.resilience.spring.internal.client.policy.ResponseHead;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** One subscription to a request of a {@code WebClient}, under the policies of its host. */
final class ReactiveRequest extends PolicyRequest<ClientResponse> {

    private final ClientRequest request;
    private final Function<Scope, Mono<ClientResponse>> filters;
    private final MonoSink<ClientResponse> sink;
    private volatile boolean cancelled;
    private volatile @Nullable AtomicLong uploaded;

    private ReactiveRequest(
            HostPipeline host,
            ClientRequest request,
            Function<Scope, Mono<ClientResponse>> filters,
            MonoSink<ClientResponse> sink) {
        super(host, request.method().name());
        this.request = request;
        this.filters = filters;
        this.sink = sink;
    }

    /** @param filters sends the request through the client's filters, for one attempt */
    static Mono<ClientResponse> send(
            HostPipeline host,
            ClientRequest request,
            @Nullable Scope parent,
            Function<Scope, Mono<ClientResponse>> filters) {
        return Mono.create(sink -> new ReactiveRequest(host, request, filters, sink).start(parent));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The subscriber is told of both outcomes.
    private void start(@Nullable Scope parent) {
        CompletableFuture<@Nullable Object> call = host.pipeline().callAsync(this, parent);
        sink.onCancel(() -> {
            cancelled = true;
            call.cancel(true);
        });
        call.whenComplete(this::deliver);
    }

    private void deliver(@Nullable Object result, @Nullable Throwable failure) {
        if (cancelled) {
            DiscardedResults.outcome(result);
        } else if (failure == null) {
            sink.success(result == null ? null : responseIn(result));
        } else {
            ClientResponse response = responseBehind(failure);
            if (response == null) {
                sink.error(asUsual(exceptionBehind(failure)));
            } else {
                sink.success(response);
            }
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Finishing a scope cannot fail.
    protected Object attempt(CancellationScope scope, int number) {
        CompletableFuture<@Nullable Received<ClientResponse>> received = Mono.defer(() -> filters.apply(scope))
                .flatMap(response -> receive(response, scope, number))
                .contextWrite(sink.contextView())
                .toFuture();
        received.whenComplete((response, failure) -> {
            if (response == null) {
                scope.finish();
            }
        });
        return received;
    }

    /** Tells the call around a scope, if it is one of these, where it can see how much of a streamed body was read. */
    static void watchUpload(Scope scope, AtomicLong uploaded) {
        CallScope call = scope.call();
        if (call != null && call.input() instanceof ReactiveRequest request) {
            request.uploaded = uploaded;
        }
    }

    /** Nothing shows whether a stream can be read again, and to try would cost the caller the answer that it has. */
    @Override
    protected boolean repeatable() {
        AtomicLong read = uploaded;
        return read == null || read.get() == 0;
    }

    /** Nothing shows whether a body is a stream, of which two subscribers would each get a part. */
    @Override
    protected boolean mayOverlap() {
        return request.body() == BodyInserters.empty();
    }

    private Mono<Received<ClientResponse>> receive(ClientResponse response, CancellationScope scope, int number) {
        HttpHeaders headers = response.headers().asHttpHeaders();
        ResponseHead head = new ResponseHead(response.statusCode().value(), headers::getFirst, headers::forEach);
        BodyKind kind = kindOf(head, scope);
        return Mono.create(result -> {
            BodyRelay relay = new BodyRelay(response, sink.contextView());
            result.onCancel(relay::dispose);
            relay.start(kind == BodyKind.READ_AHEAD ? mostReadAhead(head) : 0, new BodyRelay.Listener() {
                @Override
                public void complete(ClientResponse copy) {
                    result.success(whole(head, copy, scope, number));
                }

                @Override
                public void broken(ClientResponse copy, Throwable failure) {
                    if (head.error()) {
                        // The status says more than the failure does.
                        complete(copy);
                    } else {
                        result.error(requestFailed(failure));
                    }
                }

                @Override
                public OpenResponse<ClientResponse> goesOn(ClientResponse copy) {
                    return open(head, scope, kind).with(copy, relay::dispose);
                }

                @Override
                public void ready(OpenResponse<ClientResponse> open) {
                    result.success(open);
                }
            });
        });
    }

    /** Ballast's own exceptions become the cause of an I/O failure, which callers already handle. */
    private Throwable asUsual(Throwable failure) {
        return failure instanceof ResilienceException || failure instanceof UncheckedIOException
                ? requestFailed(failure)
                : failure;
    }

    private Throwable requestFailed(Throwable cause) {
        return new WebClientRequestException(cause, request.method(), request.url(), request.headers());
    }
}
