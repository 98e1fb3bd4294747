package dev.ballast.resilience.spring.internal.client.feign;

import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.policy.BlockingRequest;
import dev.ballast.resilience.spring.internal.client.policy.HostPipeline;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import dev.ballast.resilience.spring.internal.client.policy.ResponseHead;
import feign.Client;
import feign.Request;
import feign.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Gives a request the policies of its host. It sits above Spring Cloud's load balancer, if any. */
record PolicyFeignClient(Client client, HostPolicies policies) implements Client {

    @Override
    public Response execute(Request request, Request.Options options) throws IOException {
        HostPipeline host =
                policies.applyIn(Scope.current()) ? policies.of(ProtectedFeignClient.addressOf(request)) : null;
        return host == null ? client.execute(request, options) : new Attempts(host, client, request, options).execute();
    }

    private static final class Attempts extends BlockingRequest<Response> {
        private final Client client;
        private final Request request;
        private final Request.Options options;

        Attempts(HostPipeline host, Client client, Request request, Request.Options options) {
            super(host, request.httpMethod().name());
            this.client = client;
            this.request = request;
            this.options = options;
        }

        @Override
        protected Response send(int attempt) throws IOException {
            return client.execute(request, options);
        }

        @Override
        protected ResponseHead headOf(Response response) {
            return new ResponseHead(
                    response.status(),
                    name -> ProtectedFeignClient.first(response.headers(), name),
                    response.headers()::forEach);
        }

        @Override
        protected InputStream bodyOf(Response response) throws IOException {
            Response.Body body = response.body();
            return body == null ? new ByteArrayInputStream(new byte[0]) : body.asInputStream();
        }

        @Override
        protected Response withBody(Response response, byte[] body) {
            return response.toBuilder().body(body).build();
        }

        @Override
        protected Response withBody(Response response, InputStream body) {
            Response.Body original = response.body();
            return response.toBuilder()
                    .body(body, original == null ? null : original.length())
                    .build();
        }

        @Override
        protected boolean repeatable() {
            return true;
        }

        @Override
        protected boolean mayOverlap() {
            return true;
        }
    }
}
