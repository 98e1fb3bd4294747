package dev.ballast.resilience.manual.properties;

import static dev.ballast.resilience.manual.properties.Check.property;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.cloud.client.loadbalancer.LoadBalancerClient;

/** Outlier ejection, in Spring Cloud's own round robin over a good and a bad instance. */
final class OutlierChecks {
    private static final int BAD_PORT = 2;
    private static final int NEVER = 50;

    private OutlierChecks() {}

    /** Lists both for every service. Nothing connects to them. */
    static class Instances implements DiscoveryClient {
        @Override
        public String description() {
            return "a good and a bad instance";
        }

        @Override
        public List<ServiceInstance> getInstances(String service) {
            return List.of(
                    new DefaultServiceInstance("good", service, "localhost", 1, false),
                    new DefaultServiceInstance("bad", service, "localhost", BAD_PORT, false));
        }

        @Override
        public List<String> getServices() {
            return List.of();
        }
    }

    static List<Check> all() {
        return List.of(
                property("resilience.outlier-ejection.enabled", "true")
                        .in(Group.SHEDDING)
                        .changes(OutlierChecks::failuresUntilEjected, NEVER, 5),
                property("resilience.outlier-ejection.failures", "2")
                        .in(Group.ONE_SLOT)
                        .changes(OutlierChecks::failuresUntilEjected, 5, 2),
                property("resilience.outlier-ejection.duration", "45s")
                        .in(Group.ONE_SLOT)
                        .changes(subject -> lengthOfEjection(subject, 1), ofSeconds(30), ofSeconds(45)),
                property("resilience.outlier-ejection.max-duration", "1m")
                        .in(Group.ONE_SLOT)
                        .changes(subject -> lengthOfEjection(subject, 5), ofMinutes(5), ofMinutes(1)));
    }

    private static int failuresUntilEjected(Subject subject) {
        succeeds(subject, false);
        int failures = 0;
        while (failures < NEVER && reachesTheBadOne(subject)) {
            failures++;
        }
        return failures;
    }

    private static Duration lengthOfEjection(Subject subject, int number) {
        Duration length = Duration.ZERO;
        for (int ejection = 0; ejection < number; ejection++) {
            failuresUntilEjected(subject);
            length = subject.timeOf(() -> {
                for (int step = 0; step < NEVER && !reachesTheBadOne(subject); step++) {
                    subject.advance(ofSeconds(15));
                }
            });
        }
        return length;
    }

    /** With two requests, which is one for each instance. */
    private static boolean reachesTheBadOne(Subject subject) {
        return !(succeeds(subject, true) & succeeds(subject, true));
    }

    private static boolean succeeds(Subject subject, boolean badOneFails) {
        try {
            return subject.application().bean(LoadBalancerClient.class).execute(subject.dependency(), instance -> {
                if (badOneFails && instance.getPort() == BAD_PORT) {
                    throw new ConnectException("refused");
                }
                return true;
            });
        } catch (IOException e) {
            return false;
        }
    }
}
