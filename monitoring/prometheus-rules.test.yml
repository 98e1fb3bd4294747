# promtool test rules monitoring/prometheus-rules.test.yml
rule_files: [prometheus-rules.yml]
evaluation_interval: 1m
group_eval_order: [ballast-burn-rates, ballast-routes, ballast-alerts]

tests:
  - name: burn rates add up the instances, and a failure is outside completeness
    interval: 1m
    input_series:
      - series: resilience_responses_total{job="shop", instance="a", outcome="complete"}
        values: 0+500x10
      - series: resilience_responses_total{job="shop", instance="a", outcome="degraded"}
        values: 0+0x10
      - series: resilience_responses_total{job="shop", instance="a", outcome="failed"}
        values: 0+0x10
      - series: resilience_responses_total{job="shop", instance="b", outcome="complete"}
        values: 0+450x10
      - series: resilience_responses_total{job="shop", instance="b", outcome="degraded"}
        values: 0+49x10
      - series: resilience_responses_total{job="shop", instance="b", outcome="failed"}
        values: 0+1x10
      - series: resilience_slo_objective{job="shop", instance="a", sli="availability"}
        values: 0.999+0x10
      - series: resilience_slo_objective{job="shop", instance="a", sli="completeness"}
        values: 0.99+0x10
    promql_expr_test:
      - expr: round(job_sli:resilience_burn:rate5m * 1000)
        eval_time: 10m
        exp_samples:
          - {labels: '{job="shop", sli="availability"}', value: 1000}
          - {labels: '{job="shop", sli="completeness"}', value: 4905}

  - name: an outage of 20% pages within ten minutes, and stops once the short windows are clear
    interval: 1m
    input_series:
      - series: resilience_responses_total{job="shop", instance="a", outcome="complete"}
        values: 0+1000x360 360800+800x9 369000+1000x40
      - series: resilience_responses_total{job="shop", instance="a", outcome="degraded"}
        values: 0+0x411
      - series: resilience_responses_total{job="shop", instance="a", outcome="failed"}
        values: 0+0x360 200+200x9 2000+0x40
      - series: resilience_slo_objective{job="shop", instance="a", sli="availability"}
        values: 0.999+0x411
      - series: resilience_slo_objective{job="shop", instance="a", sli="completeness"}
        values: 0.99+0x411
    alert_rule_test:
      - eval_time: 360m
        alertname: BallastAvailabilityBurnsFast
        exp_alerts: []
      - eval_time: 368m
        alertname: BallastAvailabilityBurnsFast
        exp_alerts:
          - exp_labels: {job: shop, sli: availability, severity: page}
            exp_annotations: {summary: "shop fails responses fast enough to spend a month's error budget within five days."}
      - eval_time: 377m
        alertname: BallastAvailabilityBurnsFast
        exp_alerts: []
      - eval_time: 368m
        alertname: BallastCompletenessBurns
        exp_alerts: []

  - name: a burn of 8 pages by the longer windows
    interval: 1m
    input_series:
      - series: resilience_responses_total{job="shop", instance="a", outcome="complete"}
        values: 0+992x60
      - series: resilience_responses_total{job="shop", instance="a", outcome="degraded"}
        values: 0+0x60
      - series: resilience_responses_total{job="shop", instance="a", outcome="failed"}
        values: 0+8x60
      - series: resilience_slo_objective{job="shop", instance="a", sli="availability"}
        values: 0.999+0x60
      - series: resilience_slo_objective{job="shop", instance="a", sli="completeness"}
        values: 0.99+0x60
    alert_rule_test:
      - eval_time: 60m
        alertname: BallastAvailabilityBurnsFast
        exp_alerts:
          - exp_labels: {job: shop, sli: availability, severity: page}
            exp_annotations: {summary: "shop fails responses fast enough to spend a month's error budget within five days."}

  - name: a burn of 2 raises a ticket and no page
    interval: 1m
    input_series:
      - series: resilience_responses_total{job="shop", instance="a", outcome="complete"}
        values: 0+998x90
      - series: resilience_responses_total{job="shop", instance="a", outcome="degraded"}
        values: 0+0x90
      - series: resilience_responses_total{job="shop", instance="a", outcome="failed"}
        values: 0+2x90
      - series: resilience_slo_objective{job="shop", instance="a", sli="availability"}
        values: 0.999+0x90
      - series: resilience_slo_objective{job="shop", instance="a", sli="completeness"}
        values: 0.99+0x90
    alert_rule_test:
      - eval_time: 90m
        alertname: BallastAvailabilityBurnsFast
        exp_alerts: []
      - eval_time: 90m
        alertname: BallastAvailabilityBurnsSlowly
        exp_alerts:
          - exp_labels: {job: shop, sli: availability, severity: ticket}
            exp_annotations: {summary: "shop fails more responses than its objective allows."}

  - name: the same failures are within a looser objective
    interval: 1m
    input_series:
      - series: resilience_responses_total{job="shop", instance="a", outcome="complete"}
        values: 0+998x90
      - series: resilience_responses_total{job="shop", instance="a", outcome="degraded"}
        values: 0+0x90
      - series: resilience_responses_total{job="shop", instance="a", outcome="failed"}
        values: 0+2x90
      - series: resilience_slo_objective{job="shop", instance="a", sli="availability"}
        values: 0.99+0x90
      - series: resilience_slo_objective{job="shop", instance="a", sli="completeness"}
        values: 0.99+0x90
    alert_rule_test:
      - eval_time: 90m
        alertname: BallastAvailabilityBurnsSlowly
        exp_alerts: []

  - name: degraded responses raise a ticket and never page
    interval: 1m
    input_series:
      - series: resilience_responses_total{job="shop", instance="a", outcome="complete"}
        values: 0+0x30
      - series: resilience_responses_total{job="shop", instance="a", outcome="degraded"}
        values: 0+1000x30
      - series: resilience_responses_total{job="shop", instance="a", outcome="failed"}
        values: 0+0x30
      - series: resilience_slo_objective{job="shop", instance="a", sli="availability"}
        values: 0.999+0x30
      - series: resilience_slo_objective{job="shop", instance="a", sli="completeness"}
        values: 0.99+0x30
    alert_rule_test:
      - eval_time: 30m
        alertname: BallastAvailabilityBurnsFast
        exp_alerts: []
      - eval_time: 30m
        alertname: BallastCompletenessBurns
        exp_alerts:
          - exp_labels: {job: shop, sli: completeness, severity: ticket}
            exp_annotations: {summary: "shop degrades more responses than its objective allows. See degraded_responses_total."}

  - name: a restart and an idle service raise nothing
    interval: 1m
    input_series:
      - series: resilience_responses_total{job="shop", instance="a", outcome="complete"}
        values: 0+1000x10 0+0x80
      - series: resilience_responses_total{job="shop", instance="a", outcome="degraded"}
        values: 0+5x10 0+0x80
      - series: resilience_responses_total{job="shop", instance="a", outcome="failed"}
        values: 0+0x91
      - series: resilience_slo_objective{job="shop", instance="a", sli="availability"}
        values: 0.999+0x91
      - series: resilience_slo_objective{job="shop", instance="a", sli="completeness"}
        values: 0.99+0x91
    alert_rule_test:
      - eval_time: 15m
        alertname: BallastAvailabilityBurnsFast
        exp_alerts: []
      - eval_time: 90m
        alertname: BallastAvailabilityBurnsSlowly
        exp_alerts: []
      - eval_time: 90m
        alertname: BallastCompletenessBurns
        exp_alerts: []
    promql_expr_test:
      - expr: job_sli:resilience_burn:rate5m
        eval_time: 90m
        exp_samples: []

  - name: a fallback that throws raises a ticket
    interval: 1m
    input_series:
      - series: resilience_fallbacks_broken_total{job="shop", instance="a", dependency="reviews"}
        values: 0 0 0 1 1
    alert_rule_test:
      - eval_time: 2m
        alertname: BallastFallbackIsBroken
        exp_alerts: []
      - eval_time: 4m
        alertname: BallastFallbackIsBroken
        exp_alerts:
          - exp_labels: {job: shop, dependency: reviews, severity: ticket}
            exp_annotations: {summary: "A fallback for reviews in shop threw. The log has its stack trace."}

  - name: a block that stays on one instance raises a ticket until it is lifted, and a short one does not
    interval: 1m
    input_series:
      - series: resilience_blocked{job="shop", instance="a", dependency="reviews"}
        values: 1+0x10 0+0x50
      - series: resilience_blocked{job="shop", instance="b", dependency="reviews"}
        values: 1+0x40 0+0x20
      - series: resilience_blocked{job="shop", instance="a", dependency="prices"}
        values: 1+0x20 0+0x40
    alert_rule_test:
      - eval_time: 25m
        alertname: BallastDependencyStaysBlocked
        exp_alerts: []
      - eval_time: 35m
        alertname: BallastDependencyStaysBlocked
        exp_alerts:
          - exp_labels: {job: shop, dependency: reviews, severity: ticket}
            exp_annotations: {summary: "reviews has been blocked in shop for 30 minutes. Its endpoint shows what blocks it."}
      - eval_time: 45m
        alertname: BallastDependencyStaysBlocked
        exp_alerts: []

  - name: a route's indicators add up the instances, and a route without traffic has none
    interval: 1m
    input_series:
      - series: resilience_route_responses_total{job="shop", instance="a", method="GET", uri="/products/{sku}", outcome="complete"}
        values: 0+50x10
      - series: resilience_route_responses_total{job="shop", instance="a", method="GET", uri="/products/{sku}", outcome="degraded"}
        values: 0+0x10
      - series: resilience_route_responses_total{job="shop", instance="a", method="GET", uri="/products/{sku}", outcome="failed"}
        values: 0+0x10
      - series: resilience_route_responses_total{job="shop", instance="b", method="GET", uri="/products/{sku}", outcome="complete"}
        values: 0+10x10
      - series: resilience_route_responses_total{job="shop", instance="b", method="GET", uri="/products/{sku}", outcome="degraded"}
        values: 0+20x10
      - series: resilience_route_responses_total{job="shop", instance="b", method="GET", uri="/products/{sku}", outcome="failed"}
        values: 0+20x10
      - series: resilience_route_responses_total{job="shop", instance="a", method="GET", uri="/idle", outcome="complete"}
        values: 0+0x10
      - series: resilience_route_responses_total{job="shop", instance="a", method="GET", uri="/idle", outcome="degraded"}
        values: 0+0x10
      - series: resilience_route_responses_total{job="shop", instance="a", method="GET", uri="/idle", outcome="failed"}
        values: 0+0x10
      - series: resilience_route_failures_total{job="shop", instance="b", method="GET", uri="/products/{sku}", dependency="prices"}
        values: 0+18x10
    promql_expr_test:
      - expr: round(job_route:resilience_availability:ratio_rate5m * 100)
        eval_time: 10m
        exp_samples:
          - {labels: '{job="shop", method="GET", uri="/products/{sku}"}', value: 80}
      - expr: round(job_route:resilience_completeness:ratio_rate5m * 100)
        eval_time: 10m
        exp_samples:
          - {labels: '{job="shop", method="GET", uri="/products/{sku}"}', value: 75}
      - expr: round(job_route_dependency:resilience_route_failures:rate5m * 60)
        eval_time: 10m
        exp_samples:
          - {labels: '{job="shop", method="GET", uri="/products/{sku}", dependency="prices"}', value: 18}

  - name: a quiet route that is down raises a ticket, but not for a few requests, nor in a general outage
    interval: 1m
    input_series:
      - series: resilience_route_responses_total{job="shop", instance="a", method="POST", uri="/checkout", outcome="complete"}
        values: 0+0x30
      - series: resilience_route_responses_total{job="shop", instance="a", method="POST", uri="/checkout", outcome="degraded"}
        values: 0+0x30
      - series: resilience_route_responses_total{job="shop", instance="a", method="POST", uri="/checkout", outcome="failed"}
        values: 0+2x30
      - series: resilience_route_responses_total{job="shop", instance="a", method="GET", uri="/rare", outcome="complete"}
        values: 0+0x30
      - series: resilience_route_responses_total{job="shop", instance="a", method="GET", uri="/rare", outcome="degraded"}
        values: 0+0x30
      - series: resilience_route_responses_total{job="shop", instance="a", method="GET", uri="/rare", outcome="failed"}
        values: 0+0.25x30
      - series: resilience_route_responses_total{job="shop", instance="a", method="*", uri="unmatched", outcome="complete"}
        values: 0+0x30
      - series: resilience_route_responses_total{job="shop", instance="a", method="*", uri="unmatched", outcome="degraded"}
        values: 0+0x30
      - series: resilience_route_responses_total{job="shop", instance="a", method="*", uri="unmatched", outcome="failed"}
        values: 0+2x30
      - series: resilience_route_responses_total{job="down", instance="a", method="POST", uri="/checkout", outcome="complete"}
        values: 0+0x30
      - series: resilience_route_responses_total{job="down", instance="a", method="POST", uri="/checkout", outcome="degraded"}
        values: 0+0x30
      - series: resilience_route_responses_total{job="down", instance="a", method="POST", uri="/checkout", outcome="failed"}
        values: 0+2x30
      - series: resilience_responses_total{job="shop", instance="a", outcome="complete"}
        values: 0+10000x30
      - series: resilience_responses_total{job="shop", instance="a", outcome="failed"}
        values: 0+4x30
      - series: resilience_slo_objective{job="shop", instance="a", sli="availability"}
        values: 0.999+0x30
      - series: resilience_responses_total{job="down", instance="a", outcome="complete"}
        values: 0+0x30
      - series: resilience_responses_total{job="down", instance="a", outcome="failed"}
        values: 0+4x30
      - series: resilience_slo_objective{job="down", instance="a", sli="availability"}
        values: 0.999+0x30
    alert_rule_test:
      - eval_time: 10m
        alertname: BallastRouteIsDown
        exp_alerts: []
      - eval_time: 25m
        alertname: BallastRouteIsDown
        exp_alerts:
          - exp_labels: {job: shop, method: POST, uri: /checkout, severity: ticket}
            exp_annotations: {summary: "POST /checkout fails most of its responses in shop. See resilience_route_failures_total."}
