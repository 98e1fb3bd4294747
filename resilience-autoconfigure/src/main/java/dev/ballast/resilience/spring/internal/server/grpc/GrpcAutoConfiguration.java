package dev.ballast.resilience.spring.internal.server.grpc;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.ClassifierRule;
import dev.ballast.resilience.spring.BallastGrpc;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeaderConfiguration;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethods;
import dev.ballast.resilience.spring.internal.server.inbound.OutcomeHeaders;
import dev.ballast.resilience.spring.internal.server.inbound.RequestDeadlines;
import dev.ballast.resilience.spring.internal.server.inbound.ResponseCounter;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The classification of gRPC's statuses, and the interceptors for channels and servers. */
@AutoConfiguration
@ConditionalOnClass(name = "io.grpc.ServerInterceptor")
@Import({SpringGrpcConfiguration.class, DegradedHeaderConfiguration.class})
public class GrpcAutoConfiguration {

    @Bean
    ClassifierRule ballastGrpcStatusRule() {
        return new GrpcStatusRule();
    }

    @Bean
    @ConditionalOnMissingBean
    BallastGrpc ballastGrpc(
            ObjectProvider<Engine> engine,
            ObjectProvider<RequestDeadlines> deadlines,
            ObjectProvider<ResponseCounter> counter,
            DegradedHeader degraded,
            ObjectProvider<OutcomeHeaders> outcomeHeaders) {
        ResponseCounter counting = counter.getIfAvailable();
        return counting == null
                ? new Interceptors(new SwitchedOff(), new SwitchedOff())
                : new Interceptors(
                        new OutgoingRpcInterceptor(degraded.believed()),
                        new IncomingRpcInterceptor(
                                deadlines.getObject(),
                                engine.getObject().markedDrills(),
                                counting,
                                outcomeHeaders.getObject()));
    }

    @Bean
    @ConditionalOnBallastEnabled
    SmartInitializingSingleton ballastGrpcClientCheck(
            ConfigurableListableBeanFactory beans,
            ObjectProvider<Engine> engine,
            ObjectProvider<ProtectedMethods> methods) {
        return () -> engine.ifAvailable(running -> UninstrumentedClients.report(
                beans, methods.stream().flatMap(each -> each.all().stream()).toList(), running.findings()));
    }

    private record Interceptors(ClientInterceptor clientInterceptor, ServerInterceptor serverInterceptor)
            implements BallastGrpc {}

    private static final class SwitchedOff implements ClientInterceptor, ServerInterceptor {

        @Override
        public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
            return next.newCall(method, options);
        }

        @Override
        public <Q, A> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            return next.startCall(call, headers);
        }
    }
}
