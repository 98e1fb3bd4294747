server:
  # The switches and drills need no login, so only this machine may reach them.
  address: 127.0.0.1
  port: 8080

spring:
  application.name: shop
  jackson.deserialization.accept-float-as-int: false
  mvc:
    problemdetails.enabled: true
    servlet.load-on-startup: 1
  # A thread for every call, not Boot's 8 and a queue, in which healthy calls would wait behind hung ones.
  # Tomcat's 200 threads with five calls each need 1,000; the bulkheads keep it far below that.
  task.execution.pool:
    core-size: 16
    max-size: 1200
    queue-capacity: 0

management:
  endpoints.web.exposure.include: health, prometheus, ballast, degradations, completeness, resilience, criticality, drills
  endpoint:
    drills.access: unrestricted
    resilience.access: unrestricted
  metrics.distribution.percentiles-histogram.resilience.attempts: true

# A path, so that the dashboard's links hold on any port.
shop.runbooks: ${server.servlet.context-path:}/runbook.html

resilience:
  degradation.header: true
  idempotency.store: memory
  server.exclude-paths: /stubs/**
  criticality.infrastructure.gateway: 0.9999
  defaults:
    # Shorter than the default 10s, so that you need not wait long to see a part come back.
    breaker.open-for: 3s
  dependencies:
    catalog:
      criticality: critical
      availability: 0.9995
      user-sees: The last known description, or an error page for a product not seen before
      owner: catalog team
      runbook: ${shop.runbooks}#catalog
    prices:
      criticality: critical
      availability: 0.9995
      user-sees: An error page, and no orders
      owner: pricing team
      runbook: ${shop.runbooks}#prices
    recommendations:
      criticality: optional
      availability: 0.995
      user-sees: Best sellers instead of related products
      owner: discovery team
      runbook: ${shop.runbooks}#recommendations
    reviews:
      criticality: optional
      availability: 0.99
      user-sees: Older reviews, or none
      owner: community team
      runbook: ${shop.runbooks}#reviews
    personalization:
      criticality: optional
      availability: 0.995
      user-sees: No personal offer
      owner: discovery team
      runbook: ${shop.runbooks}#personalization
    # No availability: the product page does not call it, so it stays out of the page's figure.
    payment:
      criticality: critical
      user-sees: Orders fail; browsing works
      owner: checkout team
      runbook: ${shop.runbooks}#payment
