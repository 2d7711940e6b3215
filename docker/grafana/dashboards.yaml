apiVersion: 1

providers:
  - name: Swarm
    type: file
    options:
      path: /etc/grafana/dashboards
