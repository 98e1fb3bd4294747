package dev.ballast.integration.grpc;

import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.grpc.client.autoconfigure.GrpcClientAutoConfiguration;
import org.springframework.boot.grpc.server.autoconfigure.GrpcServerAutoConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Boot's own gRPC client and server, with no code that mentions Ballast's interceptors. */
@SpringJUnitConfig({SpringGrpcSuite.Beans.class, BootGrpcTest.BootsOwn.class})
@TestPropertySource(properties = {"spring.grpc.server.address=127.0.0.1", "spring.grpc.server.port=0"})
class BootGrpcTest extends SpringGrpcSuite {

    @ImportAutoConfiguration({
        SslAutoConfiguration.class,
        GrpcClientAutoConfiguration.class,
        GrpcServerAutoConfiguration.class
    })
    static class BootsOwn {}
}
