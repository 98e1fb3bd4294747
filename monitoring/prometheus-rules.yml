# Burn rates and alerts for a fleet, by job, for a 30-day objective, and both indicators by route.
# The objectives come from the applications themselves: resilience.slo.availability and resilience.slo.completeness.
groups:
  - name: ballast-burn-rates
    rules:
      - record: job_sli:resilience_error_budget:ratio
        expr: 1 - max by (job, sli) (resilience_slo_objective)

      - record: job_sli:resilience_burn:rate5m
        labels: {sli: availability}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="failed"}[5m]))
            / (sum by (job) (rate(resilience_responses_total[5m])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="availability"}
      - record: job_sli:resilience_burn:rate30m
        labels: {sli: availability}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="failed"}[30m]))
            / (sum by (job) (rate(resilience_responses_total[30m])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="availability"}
      - record: job_sli:resilience_burn:rate1h
        labels: {sli: availability}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="failed"}[1h]))
            / (sum by (job) (rate(resilience_responses_total[1h])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="availability"}
      - record: job_sli:resilience_burn:rate6h
        labels: {sli: availability}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="failed"}[6h]))
            / (sum by (job) (rate(resilience_responses_total[6h])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="availability"}
      - record: job_sli:resilience_burn:rate3d
        labels: {sli: availability}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="failed"}[3d]))
            / (sum by (job) (rate(resilience_responses_total[3d])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="availability"}

      - record: job_sli:resilience_burn:rate5m
        labels: {sli: completeness}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="degraded"}[5m]))
            / (sum by (job) (rate(resilience_responses_total{outcome!="failed"}[5m])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="completeness"}
      - record: job_sli:resilience_burn:rate30m
        labels: {sli: completeness}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="degraded"}[30m]))
            / (sum by (job) (rate(resilience_responses_total{outcome!="failed"}[30m])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="completeness"}
      - record: job_sli:resilience_burn:rate1h
        labels: {sli: completeness}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="degraded"}[1h]))
            / (sum by (job) (rate(resilience_responses_total{outcome!="failed"}[1h])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="completeness"}
      - record: job_sli:resilience_burn:rate6h
        labels: {sli: completeness}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="degraded"}[6h]))
            / (sum by (job) (rate(resilience_responses_total{outcome!="failed"}[6h])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="completeness"}
      - record: job_sli:resilience_burn:rate3d
        labels: {sli: completeness}
        expr: |
          sum by (job) (rate(resilience_responses_total{outcome="degraded"}[3d]))
            / (sum by (job) (rate(resilience_responses_total{outcome!="failed"}[3d])) > 0)
            / on (job) job_sli:resilience_error_budget:ratio{sli="completeness"}

  - name: ballast-routes
    rules:
      - record: job_route_outcome:resilience_route_responses:rate5m
        expr: sum by (job, method, uri, outcome) (rate(resilience_route_responses_total[5m]))
      - record: job_route:resilience_availability:ratio_rate5m
        expr: |
          sum without (outcome) (job_route_outcome:resilience_route_responses:rate5m{outcome!="failed"})
            / (sum without (outcome) (job_route_outcome:resilience_route_responses:rate5m) > 0)
      - record: job_route:resilience_completeness:ratio_rate5m
        expr: |
          sum without (outcome) (job_route_outcome:resilience_route_responses:rate5m{outcome="complete"})
            / (sum without (outcome) (job_route_outcome:resilience_route_responses:rate5m{outcome!="failed"}) > 0)
      - record: job_route_dependency:resilience_route_failures:rate5m
        expr: sum by (job, method, uri, dependency) (rate(resilience_route_failures_total[5m]))

  - name: ballast-alerts
    rules:
      - alert: BallastAvailabilityBurnsFast
        expr: |
          (job_sli:resilience_burn:rate1h{sli="availability"} > 14.4 and job_sli:resilience_burn:rate5m > 14.4)
          or (job_sli:resilience_burn:rate6h{sli="availability"} > 6 and job_sli:resilience_burn:rate30m > 6)
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.job }} fails responses fast enough to spend a month's error budget within five days."

      - alert: BallastAvailabilityBurnsSlowly
        expr: job_sli:resilience_burn:rate3d{sli="availability"} > 1 and job_sli:resilience_burn:rate6h > 1
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.job }} fails more responses than its objective allows."

      - alert: BallastCompletenessBurns
        expr: |
          (job_sli:resilience_burn:rate1h{sli="completeness"} > 14.4 and job_sli:resilience_burn:rate5m > 14.4)
          or (job_sli:resilience_burn:rate6h{sli="completeness"} > 6 and job_sli:resilience_burn:rate30m > 6)
          or (job_sli:resilience_burn:rate3d{sli="completeness"} > 1 and job_sli:resilience_burn:rate6h > 1)
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.job }} degrades more responses than its objective allows. See degraded_responses_total."

      # A quiet route can be down without moving the burn rate of a busy job. In a general outage, the page is enough.
      - alert: BallastRouteIsDown
        expr: |
          job_route:resilience_availability:ratio_rate5m{uri!="unmatched"} < 0.5
          and sum by (job, method, uri) (increase(resilience_route_responses_total{outcome="failed"}[30m])) >= 10
          unless on (job) job_sli:resilience_burn:rate5m{sli="availability"} > 14.4
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.method }} {{ $labels.uri }} fails most of its responses in {{ $labels.job }}. See resilience_route_failures_total."

      - alert: BallastFallbackIsBroken
        expr: sum by (job, dependency) (increase(resilience_fallbacks_broken_total[1h])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "A fallback for {{ $labels.dependency }} in {{ $labels.job }} threw. The log has its stack trace."

      - alert: BallastDependencyStaysBlocked
        expr: max by (job, dependency) (resilience_blocked) == 1
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.dependency }} has been blocked in {{ $labels.job }} for 30 minutes. Its endpoint shows what blocks it."
