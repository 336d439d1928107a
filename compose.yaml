# Put the Slack tokens in .env, then: docker compose up --build
services:
  bot:
    build: .
    env_file: .env
    environment:
      REDIS_URL: redis://redis:6379/0
    # Socket Mode needs no open port. For HTTP, put a proxy with TLS in front of this one.
    ports:
      - "127.0.0.1:3000:3000"
    volumes:
      - data:/data
      - models:/home/footnote/.cache
    depends_on:
      redis:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

  redis:
    image: redis:7.2-alpine
    # All that Redis holds can be rebuilt, and what is never on a disk needs no erasing.
    command: ["redis-server", "--save", "", "--appendonly", "no"]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  models:
