package dev.ballast.resilience.spring.internal.client.reactive;

import dev.ballast.resilience.spring.internal.client.policy.OpenResponse;
import java.io.ByteArrayOutputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.web.reactive.function.client.ClientResponse;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The one subscriber to the body of a response that has policies. It may first read ahead, to the heap, so that a
 * response which nobody consumes holds no pooled buffer. The rest goes to the caller, under the caller's demand.
 */
final class BodyRelay extends BaseSubscriber<DataBuffer> {

    /** Is told how far the attempt has got. Each method is given the response for the caller. */
    interface Listener {
        void complete(ClientResponse copy);

        /** The body of the copy fails too. */
        void broken(ClientResponse copy, Throwable failure);

        /** The rest of the body is the caller's to ask for. {@link #ready} follows. */
        OpenResponse<ClientResponse> goesOn(ClientResponse copy);

        void ready(OpenResponse<ClientResponse> open);
    }

    private final ClientResponse copy;
    private final Context context;
    private final ByteArrayOutputStream ahead = new ByteArrayOutputStream();
    private Flux<DataBuffer> source = Flux.empty();
    private volatile Flux<DataBuffer> forCaller = Flux.empty();
    private @Nullable Listener listener;
    private int mostAhead;
    private volatile @Nullable Rest rest;

    BodyRelay(ClientResponse response, ContextView context) {
        this.context = Context.of(context);
        copy = response.mutate()
                .body(original -> {
                    source = original;
                    return Flux.defer(() -> forCaller);
                })
                .build();
    }

    /** @param readAhead how many bytes to read before the caller gets the response, if any */
    void start(int readAhead, Listener told) {
        listener = told;
        mostAhead = readAhead;
        source.subscribe(this);
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        if (mostAhead > 0) {
            request(1);
        } else {
            leaveRestToCaller();
        }
    }

    @Override
    protected void hookOnNext(DataBuffer buffer) {
        Rest open = rest;
        if (open != null) {
            open.next(buffer);
            return;
        }
        byte[] bytes = new byte[buffer.readableByteCount()];
        buffer.read(bytes);
        DataBufferUtils.release(buffer);
        ahead.writeBytes(bytes);
        if (ahead.size() > mostAhead) {
            leaveRestToCaller();
        } else {
            request(1);
        }
    }

    @Override
    protected void hookOnComplete() {
        Rest open = rest;
        if (open == null) {
            forCaller = readSoFar();
            listener().complete(copy);
        } else {
            open.response.finished();
            open.buffers.tryEmitComplete();
        }
    }

    @Override
    protected void hookOnError(Throwable failure) {
        Rest open = rest;
        if (open == null) {
            forCaller = Flux.error(failure);
            listener().broken(copy, failure);
        } else {
            open.response.failed(failure);
            open.buffers.tryEmitError(failure);
        }
    }

    private void leaveRestToCaller() {
        Rest open = new Rest(listener().goesOn(copy));
        rest = open;
        forCaller = readSoFar()
                .concatWith(open.buffers.asFlux().hide().doOnRequest(open::request))
                .doOnCancel(() -> {
                    dispose();
                    open.response.finished();
                })
                .doOnDiscard(DataBuffer.class, DataBufferUtils::release);
        listener().ready(open.response);
    }

    private Flux<DataBuffer> readSoFar() {
        byte[] bytes = ahead.toByteArray();
        return bytes.length == 0
                ? Flux.empty()
                : Mono.<DataBuffer>fromSupplier(() -> DefaultDataBufferFactory.sharedInstance.wrap(bytes))
                        .flux();
    }

    private Listener listener() {
        return Objects.requireNonNull(listener);
    }

    /** What follows the part that was read ahead. Its queue never holds more than the caller has asked for. */
    private final class Rest {
        final OpenResponse<ClientResponse> response;
        final Sinks.Many<DataBuffer> buffers = Sinks.unsafe().many().unicast().onBackpressureBuffer();
        private long demand;

        Rest(OpenResponse<ClientResponse> response) {
            this.response = response;
        }

        void request(long more) {
            synchronized (this) {
                demand = Operators.addCap(demand, more);
                response.awaited(true);
            }
            BodyRelay.this.request(more);
        }

        void next(DataBuffer buffer) {
            synchronized (this) {
                demand -= demand == Long.MAX_VALUE ? 0 : 1;
                response.awaited(demand > 0);
            }
            if (buffers.tryEmitNext(buffer).isFailure()) {
                DataBufferUtils.release(buffer);
            }
        }
    }
}
