package dev.ballast.resilience.spring.internal.findings;

import dev.ballast.resilience.spring.internal.findings.diagnosis.DiagnosisConfiguration;
import dev.ballast.resilience.spring.internal.findings.route.RouteFindingsConfiguration;
import dev.ballast.resilience.spring.internal.findings.timeout.TimeoutsConfiguration;
import dev.ballast.resilience.spring.internal.method.MethodAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Import;

/** The checks at start-up, and those of time limits and routes against the traffic. */
@AutoConfiguration(after = MethodAutoConfiguration.class)
@Import({DiagnosisConfiguration.class, TimeoutsConfiguration.class, RouteFindingsConfiguration.class})
public class FindingsAutoConfiguration {}
