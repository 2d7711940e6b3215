# The sample on a cluster, over mutual TLS, with as many agents as you ask for:
#   AGENTS=5 docker compose -f docker/compose.cluster.yaml up --build
# The silo and the agents stay for more runs:
#   docker compose -f docker/compose.cluster.yaml run --rm controller run Ping --target ws://127.0.0.1:5000/ws --rate 500/s -d 1m
name: swarm-cluster

x-swarm: &swarm
  build:
    context: ..
    dockerfile: docker/agent.Dockerfile

x-member: &member
  <<: *swarm
  volumes:
    - key:/key:ro
    - results:/results
  # Longer than a run's own grace, so that stopping a container still ends its part in good order.
  stop_grace_period: 45s

services:
  # Makes this cluster's key, the first time only. A new volume takes the owner of /results, which lets it write there.
  key:
    <<: *swarm
    entrypoint: [sh, -c, test -f member.key || dotnet /app/Game.Scenarios.dll cluster-key .]
    volumes:
      - key:/results

  # No port is published: only this project's own network reaches it.
  silo:
    <<: *member
    command: silo --listen silo --key /key
    depends_on:
      key:
        condition: service_completed_successfully

  devserver:
    build:
      context: ..
      dockerfile: docker/devserver.Dockerfile

  agent:
    <<: *member
    command: agent --join silo --key /key
    # The sample's backend listens on loopback only. For a backend of your own, drop this line and change --target.
    network_mode: service:devserver
    deploy:
      replicas: ${AGENTS:-3}
    ulimits:
      nofile: 1048576
    depends_on:
      silo:
        condition: service_started
      devserver:
        condition: service_healthy

  controller:
    <<: *member
    command: run GroupByTickets --target ws://127.0.0.1:5000/ws --instances 400 --duration 1m
    environment:
      SWARM_JOIN: silo
      SWARM_KEY: /key
      SWARM_AGENTS: ${AGENTS:-3}
    depends_on: [agent]

volumes:
  key:
  results:
