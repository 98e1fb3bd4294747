package dev.ballast.migration;

import dev.ballast.migration.harness.Side;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the meters and endpoints that a cell names. */
final class Monitoring {

    private Monitoring() {}

    /** The sum of each counter, over all tags but the dependency's. */
    static List<Double> counts(Side side) {
        return side.names().stream()
                .map(name -> side
                        .bean(MeterRegistry.class)
                        .get(name)
                        .tag(side.isBallast() ? "dependency" : "name", side.name())
                        .meters()
                        .stream()
                        .mapToDouble(Monitoring::count)
                        .sum())
                .toList();
    }

    static String breakerInEndpoint(Side side) {
        String id = side.names().get(0).replace("/actuator/", "");
        Object endpoint = side.context().getBeansWithAnnotation(Endpoint.class).values().stream()
                .filter(bean ->
                        id.equals(AnnotationUtils.getValue(bean.getClass().getAnnotation(Endpoint.class), "id")))
                .findFirst()
                .orElseThrow();
        Method read = Arrays.stream(endpoint.getClass().getMethods())
                .filter(method -> method.isAnnotationPresent(ReadOperation.class) && method.getParameterCount() == 0)
                .findFirst()
                .orElseThrow();
        ReflectionUtils.makeAccessible(read);
        JsonNode reply = JsonMapper.shared().valueToTree(ReflectionUtils.invokeMethod(read, endpoint));
        return reply.at(
                        side.isBallast()
                                ? "/dependencies/" + side.name() + "/state/breaker/state"
                                : "/circuitBreakers/" + side.name() + "/state")
                .asString();
    }

    private static double count(Meter meter) {
        return meter.measure().iterator().next().getValue();
    }
}
