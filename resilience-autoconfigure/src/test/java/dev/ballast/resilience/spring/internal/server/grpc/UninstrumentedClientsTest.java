package dev.ballast.resilience.spring.internal.server.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.spring.BallastGrpc;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.method.advice.AdviceConfiguration;
import dev.ballast.resilience.spring.internal.server.inbound.InboundConfiguration;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.stub.AbstractStub;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

class UninstrumentedClientsTest {

    @Test
    void eachClientWithoutTheInterceptorIsNamedOnce() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        EngineAutoConfiguration.class,
                        AdviceConfiguration.class,
                        InboundConfiguration.class,
                        GrpcAutoConfiguration.class))
                .withUserConfiguration(Clients.class, StockChannel.class)
                .withPropertyValues("stock.target=127.0.0.1:0")
                .run(context -> assertThat(
                                context.getBean(Engine.class).findings().all())
                        .filteredOn(finding -> finding.code().equals("client-not-instrumented"))
                        .extracting(Finding::place)
                        .containsExactlyInAnyOrder("plainChannel", "plainStub", Stock.class.getName() + ".ownStub"));
    }

    @Configuration
    static class Clients {

        @Bean
        ManagedChannel plainChannel() {
            return InProcessChannelBuilder.forName("stock").build();
        }

        @Bean
        Stub plainStub() {
            return new Stub(plainChannel(), CallOptions.DEFAULT);
        }

        @Bean
        ManagedChannel instrumentedChannel(BallastGrpc grpc) {
            return InProcessChannelBuilder.forName("stock")
                    .intercept(grpc.clientInterceptor())
                    .build();
        }

        @Bean
        Stub stubOnAnInstrumentedChannel(ManagedChannel instrumentedChannel) {
            return new Stub(instrumentedChannel, CallOptions.DEFAULT);
        }

        @Bean
        ManagedChannel channelBelowAnInstrumentedStub() {
            return InProcessChannelBuilder.forName("stock").build();
        }

        @Bean
        Stub instrumentedStub(BallastGrpc grpc) {
            return new Stub(channelBelowAnInstrumentedStub(), CallOptions.DEFAULT)
                    .withInterceptors(grpc.clientInterceptor());
        }

        @Bean
        Stock stock() {
            return new Stock(plainStub());
        }
    }

    static class Stock {

        private final Stub injectedStub;
        private final Stub ownStub;

        Stock(Stub stub) {
            injectedStub = stub;
            ownStub = stub.withWaitForReady();
        }

        @Retryable
        String authorities() {
            return injectedStub.getChannel().authority() + ownStub.getChannel().authority();
        }
    }

    static final class Stub extends AbstractStub<Stub> {

        Stub(Channel channel, CallOptions options) {
            super(channel, options);
        }

        @Override
        protected Stub build(Channel channel, CallOptions options) {
            return new Stub(channel, options);
        }
    }
}
