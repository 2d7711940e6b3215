global:
  scrape_interval: 2s

scrape_configs:
  - job_name: swarm
    static_configs:
      # The agent shares the DevServer's network, and so its name.
      - targets: [devserver:9464]
