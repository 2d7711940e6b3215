# The sample under load, with all its telemetry: docker compose -f docker/compose.yaml up --build
#   live page  http://localhost:8080    Grafana     http://localhost:3000
#   traces     http://localhost:16686   Prometheus  http://localhost:9090
name: swarm

services:
  devserver:
    build:
      context: ..
      dockerfile: docker/devserver.Dockerfile
    environment:
      OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4317
    ports:
      # The agent's live page: the two share a network, and this service owns it.
      - 127.0.0.1:8080:8080
    depends_on: [collector]

  agent:
    build:
      context: ..
      dockerfile: docker/agent.Dockerfile
    command: >-
      run GroupInvite --target ws://127.0.0.1:5000/ws --rate 50/s --duration 10m
      --dashboard 0.0.0.0:8080 --prometheus 0.0.0.0:9464
    network_mode: service:devserver
    environment:
      OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4317
      # Prometheus scrapes the agent itself.
      OTEL_METRICS_EXPORTER: none
    volumes:
      - results:/results
    # Longer than the run's own grace, so that stopping the container still writes the results.
    stop_grace_period: 45s
    depends_on:
      devserver:
        condition: service_healthy

  collector:
    image: otel/opentelemetry-collector:0.133.0
    volumes:
      - ./collector.yaml:/etc/otelcol/config.yaml:ro
    depends_on: [jaeger]

  jaeger:
    image: jaegertracing/jaeger:2.10.0
    environment:
      JAEGER_LISTEN_HOST: 0.0.0.0
    ports:
      - 127.0.0.1:16686:16686

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
    ports:
      - 127.0.0.1:9090:9090

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/swarm.json
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/swarm.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/swarm.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/swarm.json:ro
    ports:
      - 127.0.0.1:3000:3000
    depends_on: [prometheus]

volumes:
  results:
