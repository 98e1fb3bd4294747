package dev.ballast.resilience.spring.internal.server.grpc;

// snippet: class
import dev.ballast.resilience.spring.BallastGrpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
public class StockChannel {
    @Bean(destroyMethod = "shutdown")
    ManagedChannel channelToStock(BallastGrpc grpc, @Value("${stock.target}") String target) {
        return ManagedChannelBuilder.forTarget(target)
                .intercept(grpc.clientInterceptor())
                .build();
    }
}
// end snippet
