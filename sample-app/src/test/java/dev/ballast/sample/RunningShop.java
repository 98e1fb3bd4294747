package dev.ballast.sample;

import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import dev.ballast.sample.stub.Stubs;
import org.junit.jupiter.api.AfterEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.actuate.observability.AutoConfigureObservability;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;

/** The whole shop on a real port, shared by the tests that extend this. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@AutoConfigureObservability(tracing = false)
@BallastTest
@Import({Visitor.class, InFlight.class})
abstract class RunningShop {
    @Autowired
    BallastKit ballast;

    @Autowired
    Visitor shop;

    @Autowired
    InFlight inFlight;

    long charges() {
        return shop.get("/stubs/payment").json().required("charges").asLong();
    }

    @AfterEach
    void mendTheStubs(@Autowired Stubs stubs) {
        inFlight.awaitNone();
        stubs.reset();
    }
}
