# IRIS with PostgreSQL and ClickHouse on one machine. Settings are in iris.env; secrets are in .env, which git ignores.
name: iris

services:
  iris:
    image: iris-wot:0.1.0
    build: {context: .., dockerfile: deploy/Dockerfile}
    init: true
    env_file: [iris.env]
    environment:
      IRIS_LEDGER_URL: postgresql://iris:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/iris
      IRIS_CLICKHOUSE_URL: http://iris:${CLICKHOUSE_PASSWORD:?set it in deploy/.env}@clickhouse:8123/iris
      IRIS_MODEL_KEY:  # with no value here, it is passed on only if it is set
    ports: ["127.0.0.1:8470:8470"]
    volumes: ["home:/var/lib/iris"]
    networks: [default, data]
    shm_size: 1gb
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 40s
    restart: unless-stopped
    depends_on:
      postgres: {condition: service_healthy}
      clickhouse: {condition: service_healthy}

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: iris
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["ledger:/var/lib/postgresql/data"]
    networks: [data]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=iris]
      interval: 5s
      retries: 20

  clickhouse:
    image: clickhouse/clickhouse-server:26.11
    environment:
      CLICKHOUSE_DB: iris
      CLICKHOUSE_USER: iris
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in deploy/.env}
    volumes: ["clickhouse:/var/lib/clickhouse"]
    networks: [data]
    ulimits: {nofile: 262144}
    restart: unless-stopped
    healthcheck:
      # By name, since the image first starts a server on loopback alone to make the database.
      test: [CMD, wget, --quiet, --spider, "http://clickhouse:8123/ping"]
      interval: 5s
      retries: 20

networks:
  data: {internal: true}

volumes:
  home:
  ledger:
  clickhouse:
